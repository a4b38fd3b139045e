import pytest

from migrator.ui.job import Progress


@pytest.mark.parametrize(
    ("done_by_second", "time_left"),
    [
        ({0: 1, 1: 50}, ""),
        ({0: 0, 10: 900}, "Less than a minute left"),
        ({0: 0, 10: 10}, "About 17 min left"),
        ({0: 0, 50: 10}, "About 1 h 23 min left"),
        ({0: 0, 1: 800, 40: 810, 80: 820}, "About 12 min left"),  # resumed: the first 800 were there already
        ({0: 0, 100: 1}, "About 27 h 45 min left"),
    ],
)
def test_the_time_left_follows_the_recent_pace(done_by_second, time_left):
    progress = Progress("", clock=iter(done_by_second).__next__)
    for done in done_by_second.values():
        progress.advance(done, 1000)
    assert progress.time_left == time_left
