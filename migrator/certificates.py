"""Whose certificates are trusted, for the open web and for the site alike."""

import os
import ssl
import sys
from functools import cache
from http.client import HTTPResponse
from pathlib import Path
from typing import Any

from requests.adapters import HTTPAdapter
from requests.utils import DEFAULT_CA_BUNDLE_PATH
from urllib3.util import create_urllib3_context

from migrator.errors import UserError
from migrator.i18n import _

_VARIABLES = ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")  # the two that requests reads


def tls_context() -> ssl.SSLContext:
    """Trusts what the system trusts, such as an antivirus that inspects https, or else the named bundle."""
    if variable := next(filter(os.environ.get, _VARIABLES), None):
        return _trusting_only(variable, os.environ[variable])
    if sys.platform in ("win32", "darwin"):
        import truststore

        # Not shared: it holds a lock during a handshake, so one silent host would hold up all the others.
        return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    return _trusting_openssl_and_certifi()


@cache  # reading certificates costs more than a handshake
def _trusting_only(variable: str, path: str) -> ssl.SSLContext:
    context = create_urllib3_context()
    try:
        context.load_verify_locations(**{"capath" if Path(path).is_dir() else "cafile": path})
    except OSError:
        message = _("{variable} names {path}, which holds no certificates; correct it or remove it.")
        raise UserError(message.format(variable=variable, path=path)) from None
    return context


@cache
def _trusting_openssl_and_certifi() -> ssl.SSLContext:
    context = create_urllib3_context()
    context.load_default_certs()
    context.load_verify_locations(DEFAULT_CA_BUNDLE_PATH)  # a small Linux may have no list of its own
    return context


class VerifyingAdapter(HTTPAdapter):
    """Makes a session of requests check certificates by `tls_context`."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._context = tls_context()

    def build_connection_pool_key_attributes(self, *arguments: Any, **options: Any) -> Any:
        address, _certificates = super().build_connection_pool_key_attributes(*arguments, **options)
        return address, {"ssl_context": self._context, "cert_reqs": "CERT_REQUIRED"}

    def cert_verify(self, *_arguments: Any, **_options: Any) -> None:
        """Here requests would add certifi's list to the context, anew for each connection."""


class FinalResponse(HTTPResponse):
    def begin(self) -> None:
        super().begin()
        while 102 <= self.status < 200:
            self.headers = None  # type: ignore[assignment]  # which is how it knows that none were read
            super().begin()
