import inspect
import ipaddress
import os
import re
import socket
from functools import cache
from pathlib import Path

import pytest

from tests.support.cli import run_cli
from tests.support.programs import NO_SKIP_ALLOWED

pytest_plugins = [
    f"tests.support.{path.stem}"
    for path in sorted(Path(__file__).parent.glob("support/*.py"))
    if "@pytest.fixture" in path.read_text(encoding="utf-8") and not path.name.startswith("test_")
]
pytest.register_assert_rewrite(*pytest_plugins)  # they import one another

_SLOW_FIXTURES = {"shared_wordpress", "shared_host", "page"}
_SLOW_CALLS = re.compile(
    r"\b(invalid_blocks|after_an_edit|chromium|offline_page|running_wordpress|apache|nginx)\("
)


def pytest_configure(config):
    config.addinivalue_line(
        "markers", "slow: needs WordPress, a web server or Chromium; `make test-slow` runs it"
    )


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        parameters = item.callspec.params if hasattr(item, "callspec") else {}
        fixtures = set(item.fixturenames).difference(parameters)
        if _SLOW_FIXTURES & fixtures or _makes_a_slow_call(item.function):
            item.add_marker(pytest.mark.slow)


@cache
def _makes_a_slow_call(test):
    return bool(_SLOW_CALLS.search(inspect.getsource(test)))


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch):
    """Fails a test that looks up a name or connects anywhere but to this machine."""
    attempts = []
    real_connect, real_lookup = socket.socket.connect, socket.getaddrinfo

    def refuse(host):
        attempts.append(host)
        raise OSError(f"tests may not reach {host}")

    def connect(self, address):
        if isinstance(address, tuple) and not _is_loopback(address[0]):
            refuse(address[0])
        return real_connect(self, address)

    def lookup(host, *args, **kwargs):
        if host and not _is_loopback(host) and not _is_numeric(host):
            refuse(host)
        return real_lookup(host, *args, **kwargs)

    monkeypatch.setattr(socket.socket, "connect", connect)
    monkeypatch.setattr(socket, "getaddrinfo", lookup)
    yield
    assert not attempts, f"the test tried to reach {attempts}"


def _is_numeric(host):
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True


def _is_loopback(host):
    return host == "localhost" or (_is_numeric(host) and ipaddress.ip_address(host).is_loopback)


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch, tmp_path):
    """Each test runs in English, in an empty folder, without the developer's site or proxy."""
    for name in list(os.environ):
        if name.startswith(("WP_", "RATE_LIMIT_")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("LANGUAGE", "en")
    monkeypatch.setenv("COLUMNS", "200")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def cli():
    return run_cli


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs all that the tests need, so a skip there means that something went unchecked."""
    report = yield
    if NO_SKIP_ALLOWED and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
    return report
