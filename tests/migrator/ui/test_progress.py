import pytest

from migrator.config.settings import Settings
from migrator.i18n import Message
from migrator.ui.job import Job, Progress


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


def test_what_is_waited_for_shows_until_the_work_moves_on():
    job = Job(None, Settings(), None)
    with job.progress("Sending posts") as advance:
        job.tell(Message("Waiting for {url}", url="the site"))
        assert job.latest == "Waiting for the site"
        advance(1, 2)
        assert job.latest == ""
