"""What the servers of `serve` and `ui` share. Both answer this computer alone."""

import socket
from urllib.parse import urlsplit

from flask import Flask, request
from waitress.server import BaseWSGIServer, MultiSocketServer, create_server

from migrator.errors import UserError
from migrator.i18n import _

_HOST = "127.0.0.1"
_OWN_NAMES = (_HOST, "localhost")


def listen(app: Flask, port: int, *, threads: int) -> tuple[BaseWSGIServer | MultiSocketServer, str]:
    """A server that already listens, and its address. Port 0 takes any free one."""
    try:  # bound here, because on Windows waitress's own socket would share a port that is in use
        listener = socket.create_server((_HOST, port))
    except OSError as error:
        message = _("Port {port} is in use or not allowed; choose another with --port.")
        raise UserError(message.format(port=port)) from error
    server = create_server(
        app, sockets=[listener], threads=threads, connection_limit=256, max_request_body_size=16 * 2**20
    )
    return server, f"http://{_HOST}:{listener.getsockname()[1]}"


def is_from_another_site() -> bool:
    """Host shows a name that was pointed at this computer; Origin shows another site's script or form."""
    own_origin = f"http://{request.host}"
    is_own_host = urlsplit(own_origin).hostname in _OWN_NAMES
    return not is_own_host or request.headers.get("Origin", own_origin) != own_origin
