"""Windows will not rename, replace or delete a file that another program has open."""

import errno
import os
import sys
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import pytest

from migrator import disk
from tests.support.backups import Entry, write_backup
from tests.support.runs import migrate, report, snapshot


@pytest.fixture
def hold(monkeypatch):
    """Opens a file until the run has paused so many times. Other systems are made to refuse as Windows does."""
    held, pauses = {}, []

    def sleep(seconds):
        pauses.append(seconds)
        for stream, count in held.values():
            if len(pauses) == count:
                stream.close()

    def refusing(change):
        def refuse(*paths):
            if any(str(path) in held and not held[str(path)][0].closed for path in paths):
                raise PermissionError(errno.EACCES, "Access is denied", os.fspath(paths[0]))
            return change(*paths)

        return refuse

    monkeypatch.setattr(disk, "time", SimpleNamespace(sleep=sleep))
    if sys.platform != "win32":
        monkeypatch.setattr(Path, "replace", refusing(Path.replace))
    with ExitStack() as streams:

        def hold(name, pauses=None):
            held[str(Path(name))] = streams.enter_context(Path(name).open("rb")), pauses

        yield hold


def backup_of(count, word):
    return write_backup(*(Entry(number, f"<p>{word * 3000}</p>") for number in range(1, count + 1)))


def test_a_file_held_for_a_moment_is_waited_for(hold):
    migrate(backup_of(1, "a"))
    hold("out/report.json", pauses=3)
    migrate(backup_of(2, "a"))
    assert report()["totals"]["posts"] == 2


def test_a_file_that_stays_held_is_named(hold):
    migrate(backup := backup_of(1, "a"))
    hold("out/report.html")
    assert (
        migrate(backup, code=2)
        .stderr.splitlines()[-1]
        .startswith(f"{Path('out/report.html')} cannot be used")
    )
    assert not list(Path("out").rglob("*.part"))


@pytest.mark.parametrize("name", ["tistory-002.xml", "tistory-003.xml"])
def test_old_and_new_import_files_are_never_mixed(hold, name):
    Path("tistory2wp.toml").write_text("wxr_max_bytes = 10000")
    migrate(backup_of(3, "old"))
    before = snapshot("out/wxr")
    hold(f"out/wxr/{name}")
    assert f"{name} cannot be used" in migrate(backup_of(2, "new"), code=2).stderr
    assert len(before) == 3 and snapshot("out/wxr") == before


def test_the_old_set_comes_back_if_a_new_file_cannot_be_put_in_place(hold):
    for name in ("1.xml", "2.xml", "1.xml.part", "2.xml.part"):
        Path(name).write_text(name)
    hold("2.xml.part")
    with pytest.raises(PermissionError):
        disk.replace_together(Path().glob("*.xml"), sorted(Path().glob("*.part")))
    assert {path.name: path.read_text() for path in Path().glob("*.xml")} == {
        "1.xml": "1.xml",
        "2.xml": "2.xml",
    }
