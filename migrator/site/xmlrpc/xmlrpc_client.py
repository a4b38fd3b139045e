"""Makes one XML-RPC call, and returns its result only if that has the expected shape."""

import re
from collections.abc import Iterable
from typing import Any, TypeVar
from xml.parsers.expat import ExpatError
from xmlrpc.client import Fault, ResponseError, dumps, loads

from wordpress_xmlrpc import XmlrpcMethod

from migrator.site.connection import Connection
from migrator.site.errors import RejectedError
from migrator.site.shapes import require_confirmation, shaped
from processors.characters import xml_safe

T = TypeVar("T")

_RESPONSE = re.compile(r"<methodResponse>.*</methodResponse>", re.S)


class XmlRpcClient:
    """Stands in for python-wordpress-xmlrpc's `Client`, whose methods read these three attributes.

    That one begins with a call of its own, and some hosts ban an address for a few calls.
    """

    def __init__(self, connection: Connection, url: str) -> None:
        self.blog_id, self.username, self.password = 0, connection.login.user, connection.login.password
        self.connection = connection
        self._url = url

    def call(self, method: XmlrpcMethod, shape: type[T]) -> T:
        return shaped(self._result_of(method.method_name, method.get_args(self)), shape)

    def confirm(self, method: XmlrpcMethod) -> None:
        require_confirmation(self.call(method, bool))

    def unless_fault(self, method: XmlrpcMethod, shape: type[T], *codes: int) -> T | None:
        try:
            return self.call(method, shape)
        except RejectedError as error:
            if error.status not in codes:
                raise
        return None

    def _result_of(self, name: str, arguments: Iterable[Any]) -> object:
        connection, body = self.connection, dumps(tuple(arguments), name).encode("utf-8", "replace")
        reply = connection.send("POST", self._url, {"Content-Type": "text/xml"}, body)
        # PHP's warnings may come before the reply, and a post may hold what XML cannot.
        found = _RESPONSE.search(reply.content.decode("utf-8", "replace"))
        try:
            (result,), _name = loads(xml_safe(found[0]) if found else "")
        except Fault as fault:
            reason = connection.quoted(str(fault.faultString))
            raise RejectedError(reason, shaped(fault.faultCode, int), str(fault.faultCode)) from None
        except (ExpatError, ResponseError, ValueError, TypeError, IndexError):  # all that `loads` may raise
            raise connection.not_from_wordpress(reply) from None
        return result
