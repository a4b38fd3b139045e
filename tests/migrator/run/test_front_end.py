"""The engine runs under any front end, in any thread."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from migrator.config.settings import Route, Settings
from migrator.errors import RunStoppedError, UserError
from migrator.model import Login, Outcome
from migrator.report.model import Commands
from migrator.run.migrate import Request, migrate
from tests.support.backups import Entry, write_backup
from tests.support.front_end import FakeFrontEnd
from tests.support.runs import items, report


def migrate_in_a_thread(front, **settings):
    backup = write_backup(*map(Entry, range(1, 13)))
    settings = Settings(backup=(backup,), offline=True, **{"site": "https://new.example", **settings})
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(migrate, settings, Request(Commands("migrate", "publish")), front).result()


def test_a_whole_migration_runs_and_prints_nothing(capfd):
    front = FakeFrontEnd()
    assert migrate_in_a_thread(front).totals.outcomes == {Outcome.WRITTEN: 12}
    assert len(items()) == 12 and any("12" in line for line in front.told)
    assert capfd.readouterr() == ("", "")


def test_a_cancelled_run_leaves_no_import_file():
    with pytest.raises(RunStoppedError):
        migrate_in_a_thread(FakeFrontEnd(cancel_after=3))
    assert list(Path("out/wxr").iterdir()) == []


def test_a_live_run_asks_first_can_be_cancelled_and_goes_on(live):
    login = Login(live.wordpress.user, live.wordpress.password)
    site = {"site": live.url, "to": Route.REST, "workers": 1}

    refusing = FakeFrontEnd(login, agrees=False)
    with pytest.raises(UserError):
        migrate_in_a_thread(refusing, **site)
    assert refusing.questions and live.counts()["posts"] == 0

    with pytest.raises(RunStoppedError):
        migrate_in_a_thread(FakeFrontEnd(login, cancel_after=1, cancel_in="Sending posts"), **site)
    assert 1 <= len(report()["posts"]) < 12 and report()["notes"][0]["kind"] == "RunStopped"

    outcomes = migrate_in_a_thread(FakeFrontEnd(login), **site).totals.outcomes
    assert outcomes.keys() == {Outcome.CREATED, Outcome.UNCHANGED} and live.counts()["posts"] == 12
