import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from migrator.web.client import WebClient
from migrator.web.errors import FetchTimeoutError, TlsError


def test_a_trusted_certificate(secure):
    assert WebClient(allowed_hosts=[secure.host]).get(secure.serve("/", "safe")).body == b"safe"


def test_an_untrusted_certificate(secure, monkeypatch):
    monkeypatch.delenv("REQUESTS_CA_BUNDLE")
    with pytest.raises(TlsError):
        WebClient(allowed_hosts=[secure.host]).get(secure.url)


def test_a_folder_of_certificates(secure, monkeypatch):
    hashed = subprocess.check_output(["openssl", "x509", "-hash", "-noout", "-in", "cert.pem"], text=True)
    Path("trusted").mkdir()
    shutil.copy("cert.pem", f"trusted/{hashed.strip()}.0")
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(Path("trusted").resolve()))
    assert WebClient(allowed_hosts=[secure.host]).get(secure.serve("/", "safe")).body == b"safe"


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a test would have to change the real store")
def test_the_systems_store_is_trusted(secure, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", os.environ.pop("REQUESTS_CA_BUNDLE"))
    command = [sys.executable, "-m", "migrator", "check", "--site", secure.url]
    subprocess.run(command, capture_output=True, check=False)
    assert secure.requests


@pytest.mark.parametrize("is_trusted", [True, False])
def test_the_site_is_held_to_the_same_certificates(secure, cli, monkeypatch, is_trusted):
    if not is_trusted:
        monkeypatch.delenv("REQUESTS_CA_BUNDLE")
    run = cli("check", "--site", secure.url)
    assert (bool(secure.requests), "https certificate" in run.output) == (is_trusted, not is_trusted)


def test_a_bundle_that_is_missing_is_named(secure, cli, monkeypatch):
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", "gone.pem")
    run = cli("check", "--site", secure.url)
    assert run.code == 2 and "REQUESTS_CA_BUNDLE names gone.pem" in run.stderr


def test_a_certificate_for_another_name(secure):
    with pytest.raises(TlsError):
        WebClient(allowed_hosts=["localhost"]).get(f"https://localhost:{secure.server_port}/")


def test_the_deadline_holds_inside_tls(secure):
    url = secure.route(
        "/", lambda request: (request.answer("", headers={"Content-Length": 9999}), request.drip())
    )
    with pytest.raises(FetchTimeoutError):
        WebClient(allowed_hosts=[secure.host], timeout=0.5).get(url)
