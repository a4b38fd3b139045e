import json
import shutil
from pathlib import Path

import pytest

from migrator.config.settings import Settings
from migrator.errors import UserError
from migrator.ui.history import History, change_ticks, read_history

RELEASED = Path(__file__).parents[3] / "fixtures/released/971444f/app/out"


def test_the_released_files_open_whole_and_become_one():
    shutil.copytree(RELEASED, "out")
    released = read_history(Settings())
    assert released.ticks == {9} and released.preview.posts[8].status == "draft"
    assert (released.move.totals.posts, released.move.totals.statuses["publish"]) == (7, 3)

    change_ticks(Settings(), [10], on=True)
    upgraded = read_history(Settings())
    assert (upgraded.ticks, upgraded.move) == ({9, 10}, released.move)
    assert json.loads(Path("out/app.json").read_bytes())["version"] == 2
    assert not Path("out/app-ticks.json").exists()


@pytest.mark.parametrize("damaged", ["", "[]", '{"preview": 1}', '{"preview": {"x": 1}}', '{"version": "x"}'])
def test_a_damaged_file_costs_only_the_preview(damaged):
    Path("out").mkdir()
    Path("out/app.json").write_text(damaged)
    assert read_history(Settings()) == History()


def test_a_newer_file_is_not_overwritten():
    Path("out").mkdir()
    Path("out/app.json").write_text('{"version": 3}')
    with pytest.raises(UserError, match="newer"):
        change_ticks(Settings(), [1], on=True)
