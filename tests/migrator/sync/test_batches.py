"""Drafts and terms go in batches where the host allows it, and exactly once either way."""

import json
from dataclasses import replace

import pytest

from tests.support.backups import Entry, write_backup
from tests.support.proxy import Answer, DropReply, Fault, ForwardThenAnswer

POSTS = 12
WHOLE = {"posts": POSTS, "media": 0, "terms": 3 * POSTS + 2, "comments": 0}


class HalfDone(Fault):
    """PHP reaches its time limit in the middle of a batch."""

    def __call__(self, request, forward):
        first = {"requests": json.loads(request.body)["requests"][:1]}
        forward(replace(request, body=json.dumps(first).encode()))
        return Answer(500)


@pytest.fixture(autouse=True)
def blog(live):
    tags = {number: f"#가{number} #나{number} #다{number}" for number in range(1, POSTS + 1)}
    write_backup(*(Entry(number, category="위/아래", tags=each) for number, each in tags.items()))


def is_batch(request):
    return "/batch/v1" in request.path


def test_a_post_costs_one_request_of_its_own(live):
    live.migrate("rest")
    assert live.counts() == WHOLE and live.post(POSTS)["categories"] == ["아래"]
    assert len([request for request in live.writes if not is_batch(request)]) <= POSTS + 1
    assert len(live.writes) <= POSTS + 7


@pytest.mark.parametrize(
    ("fault", "victim"),
    [
        (Answer(403), b"/posts"),
        (Answer(404, '{"code":"rest_no_route","message":"No route"}'), b"/posts"),
        (DropReply(), b"/posts"),
        (HalfDone(), b"/posts"),
        (ForwardThenAnswer(504), b"/tags"),
        (HalfDone(), b"/tags"),
    ],
    ids=["blocked", "removed", "drafts lost", "drafts cut off", "terms lost", "terms cut off"],
)
def test_the_first_batch_that_fails_is_the_last(live, fault, victim):
    live.proxy.rule = lambda request: fault if is_batch(request) and victim in request.body else None
    live.migrate("rest", "--workers", 1)
    batches = [victim in request.body for request in live.writes if is_batch(request)]
    assert batches.index(True) == len(batches) - 1
    assert live.counts() == WHOLE and not any("DELETE" in request.path for request in live.writes)
    assert not any(post["post_name"].endswith("-2") for post in live.posts().values())
