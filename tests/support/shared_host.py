"""A cheap shared host from Debian's packages: Apache, ModSecurity with the OWASP rules, PHP-FPM and MariaDB.

def test_something(hosted):
    live = hosted(firewall="lenient", charset="utf8mb3")
"""

import getpass
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from migrator.wordpress import retry
from tests.support.live import Live
from tests.support.programs import require_program
from tests.support.proxy import FaultyProxy
from tests.support.wordpress import WordPress
from tests.support.wordpress_files import wordpress_files

FIREWALLS = ("open", "lenient", "strict")
"""None; the OWASP rules with their exclusions for WordPress; and the rules as they are shipped."""

_HERE = Path(__file__).parent
_FILES = _HERE / "shared_host_files"
_MODSECURITY_DEFAULTS = Path("/etc/modsecurity/modsecurity.conf-recommended")
_EMPTY_DATABASE = """
$db = new mysqli('localhost', 'blog', '', '', 0, $argv[1]);
$db->query('DROP DATABASE IF EXISTS blog');
$db->query('CREATE DATABASE blog');
"""
_SAVE_PERMALINKS = """
$GLOBALS['wp_rewrite']->set_permalink_structure('{structure}');
delete_option('rewrite_rules');
echo $GLOBALS['wp_rewrite']->mod_rewrite_rules();
"""


class SharedHost:
    def __init__(self, root, ports):
        self._root, self._ports = root, ports
        self._wordpress = root / "wordpress"

    def install(self, firewall="open", charset="utf8mb4", folder="", permalinks="/%postname%/"):
        """A new, empty site. With `folder`, such as `/wp`, WordPress lies there and the site above it."""
        (self._root / "choices.json").write_text(json.dumps({"charset": charset, "folder": folder}))
        subprocess.run(["php", "-r", _EMPTY_DATABASE, self._root / "mariadb.sock"], check=True)
        shutil.rmtree(self._wordpress / "wp-content/uploads", ignore_errors=True)
        for plugin in self._wordpress.glob("wp-content/mu-plugins/test-*.php"):
            plugin.unlink()
        site = WordPress(self._wordpress, self._ports[firewall])
        self._serve(folder, site.php(_SAVE_PERMALINKS.format(structure=permalinks)))
        return site

    def _serve(self, folder, rewrite_rules):
        www = self._root / "www"
        shutil.rmtree(www, ignore_errors=True)
        (www / folder.strip("/")).mkdir(parents=True)
        for entry in self._wordpress.iterdir():
            if entry.name != "index.php":
                (www / folder.strip("/") / entry.name).symlink_to(entry)
        (www / "index.php").write_text(f"<?php require '{self._wordpress}/index.php';")
        (www / ".htaccess").write_text(rewrite_rules)


@pytest.fixture(scope="session")
def shared_host():
    with tempfile.TemporaryDirectory(prefix="host-") as folder, ExitStack() as servers:
        root = Path(folder)
        ports = _free_ports()
        commands = _commands(root, ports)
        _lay_out(root)
        for sign_of_life, command in commands.items():
            servers.enter_context(_running(command, root, root / sign_of_life))
        yield SharedHost(root, ports)


@pytest.fixture
def hosted(shared_host, monkeypatch):
    """Installs a site with the choices of `SharedHost.install`, and returns it as the `live` fixture does."""
    with ExitStack() as proxies:

        def install(**choices):
            site = shared_host.install(**choices)
            monkeypatch.setenv("WP_USER", site.user)
            monkeypatch.setenv("WP_PASSWORD", site.password)
            monkeypatch.setattr(retry, "PAUSES", (0.01,) * 4)
            return Live(site, proxies.enter_context(FaultyProxy(site.url)))

        yield install


def _free_ports():
    with ExitStack() as stack:
        probes = {name: stack.enter_context(socket.create_server(("127.0.0.1", 0))) for name in FIREWALLS}
        return {name: probe.getsockname()[1] for name, probe in probes.items()}


def _commands(root, ports):
    """Each server's command, by the file that it makes when it is ready."""
    if not _MODSECURITY_DEFAULTS.exists():
        require_program("Debian's ModSecurity")
    mariadb = require_program("mariadbd", "/usr/sbin/mariadbd")
    php = require_program("php-fpm", *map(str, Path("/usr/sbin").glob("php-fpm*")))
    apache = require_program("apache2", "/usr/sbin/apache2")
    values = {"root": root, **ports}
    defines = [word for name, value in values.items() for word in ("-C", f"Define {name.upper()} {value}")]
    return {
        "mariadb.sock": [
            *(mariadb, "--no-defaults", f"--user={getpass.getuser()}", f"--datadir={root}/data"),
            *(f"--socket={root}/mariadb.sock", "--skip-networking", "--skip-grant-tables"),
            "--innodb-flush-log-at-trx-commit=0",
        ],
        "php.sock": [
            php,
            "--allow-to-run-as-root",
            "--prefix",
            root,
            "--fpm-config",
            _FILES / "php-fpm.conf",
        ],
        "apache.pid": [apache, "-d", root, *defines, "-f", _FILES / "apache.conf", "-D", "FOREGROUND"],
    }


def _lay_out(root):
    root.chmod(0o755)  # started by root, Apache works as nobody
    for folder in ("data", "www", "scratch"):
        (root / folder).mkdir()
    (root / "scratch").chmod(0o777)
    defaults = re.sub(r"(?m)^Sec(AuditLog|UnicodeMapFile) .*", "", _MODSECURITY_DEFAULTS.read_text())
    (root / "modsecurity.conf").write_text(defaults.replace(" /tmp/", f" {root}/scratch/"))

    wordpress = root / "wordpress"
    shutil.copytree(wordpress_files(), wordpress, copy_function=shutil.copyfile)
    (wordpress / "wp-content/mu-plugins").mkdir(exist_ok=True)
    shutil.copy(_HERE / "wordpress_site/offline.php", wordpress / "wp-content/mu-plugins")
    shutil.copy(_HERE / "wordpress_site/run.php", wordpress)
    shutil.copy(_FILES / "wp-config.php", wordpress)


@contextmanager
def _running(command, root, sign_of_life):
    log = root / "servers.log"
    with log.open("ab") as stream:
        server = subprocess.Popen(command, stdout=stream, stderr=stream, start_new_session=True)
    try:
        while not sign_of_life.exists():
            assert server.poll() is None, "\n".join(each.read_text() for each in root.glob("*.log"))
            time.sleep(0.02)
        yield
    finally:
        if server.poll() is None:
            os.killpg(server.pid, signal.SIGTERM)  # not SIGKILL, after which Apache's semaphores would stay
        server.wait()
