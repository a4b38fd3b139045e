"""The dry run's forecast, against what a real WordPress then stores."""

import re

import pytest

from migrator.files import space
from tests.support.backups import Entry, figure, write_backup
from tests.support.pictures import encoded, photo, screenshot
from tests.support.runs import migrate, report, uploads

UNITS = {"KB": 2**10, "MB": 2**20}


def write_blog():
    pictures = [
        encoded(photo(n, (500 + 100 * n, 600), grain=10 + 3 * n), "JPEG", quality=92) for n in range(8)
    ]
    pictures += [encoded(screenshot(n, (400 + 100 * n, 400)), "PNG") for n in range(6)]
    pictures += [encoded(photo(9, (2700, 500)), "JPEG"), pictures[0]]
    write_backup(
        *(Entry(n, figure("./img/a.jpg"), files={"img/a.jpg": data}) for n, data in enumerate(pictures, 1))
    )
    return "myblog-1-1-article1-9.zip"


def foretold(kind):
    (message,) = (note["message"] for note in report()["notes"] if note["kind"] == kind)
    number, unit = re.search(r"about ([\d.]+) (\w+)", message).groups()
    return float(number) * UNITS[unit]


def stored(wordpress):
    return sum(path.stat().st_size for path in (wordpress.root / "wp-content/uploads").rglob("*.*"))


@pytest.mark.parametrize(
    ("kind", "options", "sample_size"),
    [("SpaceNeeded", (), 5), ("ShrinkingWouldSave", ("--shrink-pictures",), 24)],
)
def test_the_forecast_is_right_to_a_tenth(live, monkeypatch, kind, options, sample_size):
    monkeypatch.setattr(space, "_SAMPLE_SIZE", sample_size)  # with 5, these few pictures are sampled too
    write_blog()
    assert "of disk on your host" in live.migrate("rest", "--dry-run").stdout
    expected = foretold(kind)
    assert "of disk on your host" in live.migrate("rest", *options).stdout
    assert expected == pytest.approx(stored(live.wordpress), rel=0.1)
    assert "of disk" not in live.migrate("rest", "--dry-run", *options).stdout


def test_files_that_are_copied_by_hand_get_no_smaller_copies():
    migrate(write_blog(), "--dry-run")
    expected = foretold("SpaceNeeded")
    migrate(write_blog())
    assert expected == pytest.approx(sum(map(len, uploads().values())), rel=0.03)
