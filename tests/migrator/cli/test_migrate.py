import os
import subprocess
import sys

import pytest

from migrator import __version__, convert
from tests.support.backups import Entry, members, write_backup, write_zip
from tests.support.runs import content, items, migrate, notes, outcomes, report


def test_version(cli):
    assert cli("--version").stdout == f"tistory2wp {__version__}\n"


def test_a_real_run_needs_the_site_and_a_dry_run_does_not(cli):
    backup = write_backup(Entry(1))
    assert "--site" in cli("migrate", backup, "--offline").stderr
    assert cli("migrate", backup, "--offline", "--dry-run").code == 0


def test_posts_are_chosen_by_number_and_range():
    migrate(write_backup(*map(Entry, (1, 2, 5, 9, 12))), "--post", "2-8", "--post", "12")
    assert list(outcomes("out/selected")) == [2, 5, 12]


@pytest.mark.parametrize(
    ("typed", "advice"),
    [("7", "no post 7"), ("0", "guestbook"), ("9-3", "like 12 or 30-45"), ("x", "not a post number")],
)
def test_a_wrong_post_number_is_refused(typed, advice):
    assert advice in migrate(write_backup(Entry(1)), "--post", typed, code=2).stderr


def test_a_backup_without_a_name_asks_for_the_blogs_address():
    run = migrate(write_zip("backup.zip", members([Entry(1)], "")))
    assert "--blog" in run.stdout and report()["notes"][0]["kind"] == "BlogUnknown"


def test_a_fault_in_a_processor_costs_one_post(monkeypatch):
    def faulty(document):
        assert document.number != 1

    monkeypatch.setattr(
        convert, "build_chain", lambda real=convert.build_chain, **ports: [faulty, *real(**ports)]
    )
    migrate(write_backup(Entry(1), Entry(2)), code=1)
    assert outcomes() == {1: "failed", 2: "written"} and "ConversionFailed" in notes(1)


def test_titles_stay_text_on_a_cp949_console():
    backup = write_backup(Entry(1, title="[red]한글😀\x9b2J[/red]"))
    done = subprocess.run(
        [
            sys.executable,
            "-c",
            "from migrator.cli import main; main()",
            "migrate",
            backup,
            "--offline",
            "--dry-run",
        ],
        env=os.environ | {"PYTHONIOENCODING": "cp949"},
        capture_output=True,
        check=True,
    )
    assert "[red]한글?2J[/red]" in done.stdout.decode("cp949")


def test_explain_shows_each_change_then_notes_and_markup(cli):
    backup = write_backup(Entry(1, "<p><b>글</b></p><script>go()</script>"))
    said = cli("explain", backup, "--post", 1, "--offline").stdout
    changes, _, rest = said.partition("== Notes")
    assert any(line.startswith("-") and "<script>" in line for line in changes.splitlines())
    assert (
        "Script" in rest
        and '<!-- wp:paragraph -->\n<p><strong style="font-weight:bold">글</strong></p>' in rest
    )


@pytest.mark.parametrize("options", [(), ("--dry-run",)], ids=["import files", "dry run"])
@pytest.mark.parametrize(
    ("fault", "kind"),
    [(KeyError, "ConversionFailed"), (MemoryError, "OutOfMemory"), (RecursionError, "PostTooDeep")],
)
def test_a_fault_in_the_block_writer_costs_one_post(monkeypatch, fault, kind, options):
    def faulty(document, address_of, real=convert.write_blocks):
        if document.number == 1:
            raise fault
        return real(document, address_of)

    monkeypatch.setattr(convert, "write_blocks", faulty)
    migrate(write_backup(Entry(1), Entry(2)), *options, code=1)
    assert outcomes()[1] == "failed" != outcomes()[2] and list(notes(1)) == [kind]


def test_folds_nested_without_end_are_no_fault_of_the_tool():
    migrate(write_backup(Entry(1, "[#M_열기|닫기|" * 1500 + "가장 안쪽" + "_M#]" * 1500)))
    assert "가장 안쪽" in content(items()[1])
