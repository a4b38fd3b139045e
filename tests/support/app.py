"""The browser app in a home folder of its own, and a visitor who knows only what its pages show."""

import time
import tomllib
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urljoin

import pytest
import requests
from lxml import html

from tests.support.served import serving

PATIENCE_SECONDS = 180


def running_app(*arguments):
    return serving("--no-browser", *arguments, command="ui")


def configure(**values):
    lines = (
        f"{key} = {str(value).lower() if isinstance(value, bool) else repr(value)}\n"
        for key, value in values.items()
    )
    Path("tistory2wp.toml").write_text("# my own comment\n" + "".join(lines), "utf-8")


def saved():
    return tomllib.loads(Path("tistory2wp.toml").read_text("utf-8"))


@pytest.fixture
def home(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    (folder / "Downloads").mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder))
    for name in ("XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DOWNLOAD_DIR"):
        monkeypatch.delenv(name, raising=False)
    return folder


class Tab:
    """A browser without scripts, which is far quicker than Chromium."""

    def __init__(self, address, wait=True):
        self.address = address
        self.seen = []
        self.open(wait=wait)

    def open(self, path="", wait=True):
        return self._show(requests.get(self.address + path, timeout=PATIENCE_SECONDS), wait)

    def download(self, link):
        return requests.get(urljoin(self.url, link), timeout=PATIENCE_SECONDS).content

    def follow(self, text):
        link = self._find("a", text)
        return self._show(requests.get(urljoin(self.url, link.get("href")), timeout=PATIENCE_SECONDS))

    def press(self, text, wait=True, **typed):
        """Sends the button's form, with `typed` in place of its values, and waits for any work to pause."""
        button = self._find("button", text)
        form = (
            self.tree.get_element_by_id(button.get("form"))
            if button.get("form")
            else next(button.iterancestors("form"))
        )
        values = [pair for pair in form.form_values() if pair[0] not in typed]
        values += [(button.get("name"), button.get("value", ""))] if button.get("name") else []
        values += [
            (name, each)
            for name, value in typed.items()
            for each in (value if isinstance(value, list) else [value])
        ]
        action = urljoin(self.url, button.get("formaction") or form.action)
        return self._show(requests.post(action, values, timeout=PATIENCE_SECONDS), wait)

    @property
    def heading(self):
        return self.tree.findtext(".//h1")

    @property
    def text(self):
        return " ".join(self.tree.text_content().split())

    def _find(self, tag, text):
        found = [each for each in self.tree.iter(tag) if each.text_content().strip().startswith(text)]
        assert found, f"no {tag} says {text!r}: {self.text}"
        return found[0]

    def _show(self, reply, wait=True):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while wait and "<progress" in reply.text:
            assert time.monotonic() < deadline
            time.sleep(0.05)
            reply = requests.get(reply.url, timeout=PATIENCE_SECONDS)
        self.url, self.status, self.tree = reply.url, reply.status_code, html.fromstring(reply.text)
        self.seen.append(reply.text)
        return self


@contextmanager
def app_tab(*arguments):
    with running_app(*arguments) as address:
        yield Tab(address)


def ticked(tab, name):
    return tab.tree.xpath(f"//input[@name='{name}'][@checked]/@value")


def reviewed(tab, live):
    configure(backup=str(live.backup), offline=True, site=live.url, user="admin", to="rest")
    return tab.open().press("Make the preview").press("Log in and go on", password=live.wordpress.password)
