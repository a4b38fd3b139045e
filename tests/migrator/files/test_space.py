"""What a dry run says of the space that the files take."""

from tests.support.backups import Entry, figure, picture, write_backup
from tests.support.runs import migrate, report

HEAVY, LIGHT = picture(1, size=(600, 600)), picture(2)


def said(*options):
    pictures = enumerate([HEAVY, HEAVY, LIGHT], 1)
    backup = write_backup(
        *(Entry(n, figure("./img/a.png"), files={"img/a.png": data}) for n, data in pictures)
    )
    migrate(backup, "--dry-run", *options)
    return {note["kind"]: note["message"] for note in report()["notes"]}


def test_equal_files_count_once_and_heavy_pictures_are_pointed_out():
    notes = said()
    assert "hold 1.0 MB" in notes["SpaceNeeded"] and ": 1, with 1.0 MB" in notes["ShrinkingWouldSave"]


def test_shrunk_pictures_count_as_they_will_travel():
    notes = said("--shrink-pictures")
    assert " KB" in notes["SpaceNeeded"] and "ShrinkingWouldSave" not in notes
