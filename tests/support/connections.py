import threading

from migrator.model import Login
from migrator.site.connection import Connection
from migrator.web.pace import Pacer


def connection_to(url):
    return Connection(url, Login("me", "secret"), 1, Pacer(None), threading.Event())
