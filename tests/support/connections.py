import threading

from migrator.model import Login
from migrator.web.pace import Pacer
from migrator.wordpress.connection import Connection


def connection_to(url):
    return Connection(url, Login("me", "secret"), 1, Pacer(None), threading.Event())
