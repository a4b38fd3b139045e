import shlex
import tomllib
from pathlib import Path

import pytest

from tests.support.backups import Entry, write_backup
from tests.support.proxy import Answer
from tests.support.runs import outcomes


def saved():
    return tomllib.loads(Path("tistory2wp.toml").read_text("utf-8"))


@pytest.mark.parametrize("dragged", ['"{}"', "'{}' ", "& '{}'", "{}"])
def test_after_init_migrate_needs_no_arguments(cli, old_blog, dragged):
    backup = write_backup(Entry(1), path="내 백업 (1).zip").resolve()
    answers = ["nowhere.zip", dragged.format(backup), old_blog.url, "", "New.Example/wp-admin", "", "y"]
    run = cli("init", typed="\n".join(answers) + "\n")
    assert run.code == 0 and "nowhere.zip; check the name" in run.stdout
    assert saved() == {
        "backup": [str(backup)],
        "blog": [old_blog.url],
        "site": "https://new.example",
        "to": "wxr",
    }
    assert outcomes() == {1: "planned"}
    assert cli("migrate").code == 0 and outcomes() == {1: "written"}


def test_init_finds_the_open_route_and_keeps_the_password_out(cli, live):
    live.proxy.rule = lambda request: None if "xmlrpc" in request.path else Answer(403)
    run = cli("init", typed=f"{shlex.quote(str(live.backup))}\n\n{live.url}\nadmin\nn\n")
    assert run.code == 0 and (saved()["to"], saved()["blog"]) == ("xmlrpc", ["https://myblog.tistory.com"])
    assert live.wordpress.password not in Path("tistory2wp.toml").read_text("utf-8") + run.output


@pytest.mark.parametrize("typed", ["n\n", "y\n"], ids=["declined", "left unanswered"])
def test_an_earlier_config_survives_an_init_that_does_not_finish(cli, typed):
    Path("tistory2wp.toml").write_text("workers = 2")
    assert cli("init", typed=typed).code == 2 and saved() == {"workers": 2}


def test_a_wrong_site_address_can_be_corrected(cli, live, web):
    run = cli("init", typed=f"{live.backup}\n\n{web.url}\nadmin\n{live.url}\nadmin\nn\n")
    assert run.code == 0 and (saved()["site"], saved()["to"]) == (live.url, "rest")


@pytest.mark.parametrize(
    ("earlier", "kept"), [("# 메모\noffline = true\nuser = 'me'", {"offline": True}), ("offline = ", {})]
)
def test_init_keeps_the_settings_that_it_does_not_ask_about(cli, earlier, kept):
    backup = write_backup(Entry(1)).resolve()
    Path("tistory2wp.toml").write_text(earlier, "utf-8")
    assert cli("init", typed=f"y\n{backup}\n\nnew.example\n\n{'y' if kept else 'n'}\n").code == 0
    asked = {"backup": [str(backup)], "blog": ["https://myblog.tistory.com"], "site": "https://new.example"}
    assert saved() == {**asked, "to": "wxr", **kept}
