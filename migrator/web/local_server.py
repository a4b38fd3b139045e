"""What the servers of `serve` and `ui` share. Both answer this computer alone."""

import mimetypes
import socket
from urllib.parse import urlsplit

from flask import Flask, Response, request
from waitress.server import BaseWSGIServer, MultiSocketServer, create_server

from migrator.errors import UserError
from migrator.i18n import Message

_HOST = "127.0.0.1"
_OWN_NAMES = (_HOST, "localhost")
_TYPES = mimetypes.MimeTypes()  # Python's own table; the module's functions also believe Windows' registry


def listen(app: Flask, port: int, *, threads: int) -> tuple[BaseWSGIServer | MultiSocketServer, str]:
    """A server that already listens, and its address. Port 0 takes any free one."""
    try:  # bound here, because on Windows waitress's own socket would share a port that is in use
        listener = socket.create_server((_HOST, port))
    except OSError as error:
        message = Message("Port {port} is in use or not allowed. {remedy.other_port}", port=port)
        raise UserError(message) from error
    app.after_request(_with_standard_type)
    server = create_server(
        app, sockets=[listener], threads=threads, connection_limit=256, max_request_body_size=16 * 2**20
    )
    return server, f"http://{_HOST}:{listener.getsockname()[1]}"


def _with_standard_type(response: Response) -> Response:
    """A browser refuses a script that is sent as text/plain, which is what some registries call it."""
    if response.direct_passthrough and response.status_code < 300:  # a file from the disk
        response.mimetype = _TYPES.guess_type(request.path, strict=False)[0] or "application/octet-stream"
    return response


def is_from_another_site() -> bool:
    """Host shows a name that was pointed at this computer; Origin shows another site's script or form."""
    own_origin = f"http://{request.host}"
    is_own_host = urlsplit(own_origin).hostname in _OWN_NAMES
    return not is_own_host or request.headers.get("Origin", own_origin) != own_origin
