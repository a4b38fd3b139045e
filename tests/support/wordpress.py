"""A real WordPress on loopback: PHP's built-in server, SQLite, and no way out."""

import json
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import uuid
from contextlib import contextmanager
from pathlib import Path

import pytest
import requests

from tests.support.programs import require_program
from tests.support.wordpress_files import wordpress_files

_SITE_FILES = Path(__file__).with_name("wordpress_site")

_INSTALL = """
require_once ABSPATH . 'wp-admin/includes/upgrade.php';
wp_install('Test site', 'admin', 'admin@example.com', true, '', 'admin');
"""
_SET_UP = """
update_option('timezone_string', 'Asia/Seoul');
$GLOBALS['wp_rewrite']->set_permalink_structure('/%postname%/');
delete_option('rewrite_rules');
activate_plugin('wordpress-importer/wordpress-importer.php');
foreach (get_posts(['post_type' => 'any', 'post_status' => 'any']) as $sample) wp_delete_post($sample->ID, true);
$author = wp_create_user('author', 'author', 'author@example.com');
get_userdata($author)->set_role('author');
echo json_encode(array_map(
    fn($id) => WP_Application_Passwords::create_new_application_password($id, ['name' => 'tests'])[0], [1, $author]
));
"""
_IMPORT = """
$importer = new WP_Import();
$importer->fetch_attachments = {fetch};
$importer->import(hex2bin('{path}'), ['rewrite_urls' => true]);
"""


class WordPress:
    """`password` and `author_password` are application passwords. A login password equals its user's name."""

    user = "admin"
    author_user = "author"

    def __init__(self, root, port):
        self.root = root
        self.url = f"http://127.0.0.1:{port}"
        (root / "opcache").mkdir(exist_ok=True)
        self._php("WP_INSTALLING", code=_INSTALL)
        self.password, self.author_password = json.loads(self.php(_SET_UP))

    def rest(self, method, route, **fields):
        """The administrator's request, decoded. `route` is whole (`/wp/v2/posts`) or short (`posts`)."""
        route = route if route.startswith("/") else "/wp/v2/" + route.removeprefix("wp/v2/")
        sent = {"params" if method.upper() in ("GET", "DELETE") else "json": fields}
        with requests.Session() as session:
            session.trust_env = False
            address = f"{self.url}/?rest_route={route.replace('?', '&')}"
            reply = session.request(method, address, auth=(self.user, self.password), timeout=60, **sent)
        assert reply.ok, f"{method} {route}: {reply.status_code} {reply.text}"
        return reply.json()

    def php(self, code):
        """What the code prints when it runs inside WordPress, as the administrator."""
        return self._php(code=code)

    def plugin(self, code):
        """Installs a must-use plugin until the next reset, or until its file, which is returned, is deleted."""
        path = self.root / f"wp-content/mu-plugins/test-{uuid.uuid4().hex}.php"
        path.write_text(f"<?php {_without_tag(code)}", encoding="utf-8")
        return path

    def import_wxr(self, out_dir, fetch_attachments=False):
        """Does what the user is told to: copies uploads/, then imports each file. Returns what the importer said."""
        out_dir = Path(out_dir).resolve()
        if (out_dir / "uploads").is_dir():
            shutil.copytree(out_dir / "uploads", self.root / "wp-content/uploads", dirs_exist_ok=True)
        reports = []
        for path in sorted(out_dir.glob("wxr/*.xml")):
            code = _IMPORT.format(fetch=json.dumps(fetch_attachments), path=bytes(path).hex())
            reports.append(said := self._php("WP_LOAD_IMPORTERS", "WP_IMPORTING", code=code))
            assert "All done." in said and "Failed to import" not in said, said
        assert reports, f"{out_dir} holds no WXR file"
        return "\n".join(reports)

    def reset(self):
        import fcntl

        content = self.root / "wp-content"
        with (self.root / "busy.lock").open("a") as busy:
            fcntl.flock(busy, fcntl.LOCK_EX)
            for folder in ("database", "uploads"):
                shutil.rmtree(content / folder, ignore_errors=True)
            shutil.copytree(self.root / "empty-database", content / "database")
            (content / "uploads").mkdir()
            for plugin in content.glob("mu-plugins/test-*.php"):
                plugin.unlink()

    def _php(self, *constants, code):
        command = [
            "php",
            "-d",
            "display_errors=stderr",
            "-dopcache.enable_cli=1",
            f"-dopcache.file_cache={self.root / 'opcache'}",
            "-dopcache.file_cache_only=1",
            self.root / "run.php",
            self.url.removeprefix("http://"),
        ]
        done = subprocess.run(
            [*command, *constants],
            input=_without_tag(code),
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout


@contextmanager
def running_wordpress(workers=6):
    """An empty site, for as long as the block lasts."""
    require_program("php")
    with tempfile.TemporaryDirectory(prefix="wordpress-") as folder:
        root = Path(folder)
        _lay_out(root)
        with _serving(root, workers) as port:
            site = WordPress(root, port)
            shutil.copytree(root / "wp-content/database", root / "empty-database")
            yield site


@pytest.fixture(scope="session")
def shared_wordpress():
    with running_wordpress() as site:
        yield site


@pytest.fixture
def wordpress(shared_wordpress):
    shared_wordpress.reset()
    return shared_wordpress


def _without_tag(code):
    return code.lstrip().removeprefix("<?php")


def _lay_out(root):
    content = root / "wp-content"
    shutil.copytree(wordpress_files(), root, dirs_exist_ok=True, copy_function=shutil.copyfile)
    shutil.copytree(_SITE_FILES, root, dirs_exist_ok=True)
    shutil.copy(content / "plugins/sqlite-database-integration/db.copy", content / "db.php")
    (content / "mu-plugins").mkdir(exist_ok=True)
    (root / "offline.php").rename(content / "mu-plugins/offline.php")


@contextmanager
def _serving(root, workers):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    settings = ["-dupload_max_filesize=64M", "-dpost_max_size=64M", "-dopcache.revalidate_freq=0"]
    settings += ["-dopcache.enable_cli=1", "-dopcache.file_update_protection=0"]
    with (root / "server.log").open("wb") as log:
        server = subprocess.Popen(
            ["php", *settings, "-S", f"127.0.0.1:{port}", "-t", root, root / "router.php"],
            env=os.environ | {"PHP_CLI_SERVER_WORKERS": str(workers)},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    try:
        while "started" not in (said := (root / "server.log").read_text(encoding="utf-8")):
            assert server.poll() is None, said
            time.sleep(0.02)
        yield port
    finally:
        if server.poll() is None:
            os.killpg(server.pid, signal.SIGKILL)  # the group holds the server's workers
        server.wait()
