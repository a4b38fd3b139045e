"""What a later run does with a post. docs/later-runs.md has the same tables in words."""

from dataclasses import replace

import pytest

from migrator.model import Status, Taxonomy, TermKey
from migrator.sync.marker import UNFINISHED, Marker
from migrator.targets.live.additions import Additions
from migrator.targets.live.decision import Evidence, Presence, Situation, Step, decide, is_proven
from migrator.targets.live.retagging import retag
from migrator.targets.live.revision import statuses

CATEGORY, TAG = Taxonomy


@pytest.mark.parametrize(
    ("presence", "facts", "step"),
    [
        ("ABSENT", "", "CREATE"),
        ("LOOKALIKE", "", "LEAVE_LOOKALIKE"),
        ("LOOKALIKE", "is_named", "LEAVE_LOOKALIKE"),
        ("LOOKALIKE", "force", "CREATE"),
        ("REMOVED", "", "LEAVE_REMOVED"),
        ("REMOVED", "is_named", "CREATE"),
        ("REMOVED", "force", "CREATE"),
        ("PRESENT", "", "UPDATE"),
        ("PRESENT", "is_current", "NOTHING"),
        ("PRESENT", "is_current force", "NOTHING"),
        ("PRESENT", "is_edited", "LEAVE_EDITED"),
        ("PRESENT", "is_edited is_named", "LEAVE_EDITED"),
        ("PRESENT", "is_edited would_show_unproven", "LEAVE_EDITED"),
        ("PRESENT", "is_edited force", "UPDATE"),
        ("PRESENT", "would_show_unproven", "LEAVE_UNPROVEN"),
        ("PRESENT", "would_show_unproven force is_named", "LEAVE_UNPROVEN"),
        ("PRESENT", "would_show_unproven force is_edited", "LEAVE_UNPROVEN"),
    ],
)
def test_the_step(presence, facts, step):
    assert decide(Situation(Presence[presence], **dict.fromkeys(facts.split(), True))) is Step[step]


PROVEN = Marker("blog", 1, "looks", Status.PUBLISH, source="old", proven=True)
HERS = replace(PROVEN, status=Status.DRAFT, proven=False)  # a draft that the user published
EARLY = replace(PROVEN, source="", proven=False)  # of the first release
NOTHING, WORDS = Additions(), Additions(words=True)
REPLACED_FILE, EXTRA_FILE = Additions(files=True), Additions(files=True, more_files=True)


@pytest.mark.parametrize(
    ("marker", "facts", "added", "expected"),
    [
        (PROVEN, "", WORDS, True),
        (HERS, "", WORDS, True),
        (PROVEN, "new_source", NOTHING, False),
        (PROVEN, "new_source same_looks", NOTHING, True),
        (PROVEN, "new_source on_old_blog", WORDS, True),
        (PROVEN, "new_source on_old_blog", NOTHING, True),
        (PROVEN, "new_source on_old_blog", EXTRA_FILE, True),
        (PROVEN, "new_source on_old_blog", REPLACED_FILE, False),
        (PROVEN, "new_source on_old_blog", replace(REPLACED_FILE, words=True), False),
        (PROVEN, "new_source on_old_blog", replace(REPLACED_FILE, words=True, text=True), True),
        (PROVEN, "edited", WORDS, True),
        (HERS, "edited", WORDS, False),
        (HERS, "edited same_looks", WORDS, False),
        (HERS, "edited", NOTHING, True),
        (HERS, "edited on_old_blog", WORDS, True),
        (EARLY, "", NOTHING, True),
        (EARLY, "", WORDS, False),
        (EARLY, "", EXTRA_FILE, False),
        (EARLY, "on_old_blog", WORDS, True),
        (EARLY, "edited same_looks", WORDS, True),
        (replace(EARLY, status=Status.DRAFT), "edited same_looks", WORDS, False),
    ],
)
def test_what_may_replace_a_public_post(marker, facts, added, expected):
    evidence = Evidence(
        marker,
        is_edited="edited" in facts,
        source="new" if "new_source" in facts else "old",
        fingerprint="looks" if "same_looks" in facts else "other looks",
        is_on_old_blog="on_old_blog" in facts,
    )
    assert is_proven(evidence, lambda: added) is expected


@pytest.mark.parametrize(
    ("last_given", "on_site", "planned", "to_send", "to_remember"),
    [
        (UNFINISHED, "publish", "draft", "draft", "draft"),
        (UNFINISHED, "pending", "publish", "publish", "publish"),
        ("draft", "draft", "publish", "publish", "publish"),
        ("publish", "publish", "private", "private", "private"),
        ("publish", "publish", "draft", "publish", "publish"),
        ("publish", "draft", "publish", "draft", "publish"),
        ("draft", "publish", "private", "publish", "draft"),
        ("draft", "pending", "publish", "pending", "draft"),
        ("draft", "reopened", "draft", "draft", "draft"),
        ("draft", "reopened", "publish", "publish", "publish"),
        ("publish", "reopened", "publish", "draft", "publish"),
    ],
)
def test_the_status(last_given, on_site, planned, to_send, to_remember):
    marker = Marker("blog", 1, "", last_given, reopened=on_site == "reopened")
    assert statuses(Status(planned), on_site.replace("reopened", "pending"), marker) == (to_send, to_remember)


TRAVEL, FOOD = TermKey(CATEGORY, ("여행",)), TermKey(CATEGORY, ("요리",))
SEA, HILL, UNMADE = (TermKey(TAG, (name,)) for name in ("바다", "산", "아직 없음"))
IDS = {TRAVEL: 2, FOOD: 3, SEA: 11, HILL: 12}


@pytest.mark.parametrize(
    ("earlier", "on_post", "wanted", "expected"),
    [
        pytest.param([TRAVEL, SEA], [2, 11], [TRAVEL], [2], id="a removed tag goes"),
        pytest.param([TRAVEL, SEA], [2, 11], [], [], id="so does the last of each kind"),
        pytest.param([TRAVEL], [2, 5, 19], [FOOD, HILL], [3, 5, 12, 19], id="the user's own stay"),
        pytest.param([TRAVEL, SEA], [5], [TRAVEL, SEA, HILL], [5, 12], id="what she took off stays off"),
        pytest.param([], [1], [TRAVEL], [2], id="the first category replaces Uncategorized"),
        pytest.param([TRAVEL], [1], [TRAVEL, SEA], [1, 11], id="unless she chose it"),
    ],
)
def test_the_terms(earlier, on_post, wanted, expected):
    on_site = {CATEGORY: [it for it in on_post if it < 10], TAG: [it for it in on_post if it > 10]}
    result = retag(wanted, {key.label: IDS[key] for key in earlier}, on_site, IDS)
    assert [*result.term_ids[CATEGORY], *result.term_ids[TAG]] == expected
    assert result.assigned == {key.label: IDS[key] for key in wanted}


def test_a_term_that_the_site_lacks_is_not_recorded_as_given():
    result = retag([SEA, UNMADE], {}, {}, IDS)
    assert (result.lacking, list(result.assigned)) == ([UNMADE], [SEA.label])
