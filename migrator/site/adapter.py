"""Mends two faults that lie beneath requests: interim replies, and the time allowed for sending."""

from functools import cache
from http.client import HTTPConnection
from typing import Any

from migrator.certificates import VerifyingAdapter
from migrator.web.final_response import FinalResponse

CONNECT_SECONDS = 20
SILENT_SECONDS = 120  # a slow host takes this long to resize a picture


class _Mended(HTTPConnection):
    response_class = FinalResponse

    def send(self, data: Any) -> None:
        """urllib3 would give a whole upload only the time that is meant for connecting."""
        if self.sock:
            self.sock.settimeout(SILENT_SECONDS)
        super().send(data)


@cache
def _mended(kind: type) -> type:
    return kind if issubclass(kind, _Mended) else type(kind.__name__, (kind, _Mended), {})


class SiteAdapter(VerifyingAdapter):
    def get_connection_with_tls_context(self, *arguments: Any, **options: Any) -> Any:
        pool: Any = super().get_connection_with_tls_context(*arguments, **options)
        pool.ConnectionCls = _mended(pool.ConnectionCls)  # plain, TLS or through a proxy
        return pool
