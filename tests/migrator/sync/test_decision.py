"""What a run does with a post. docs/architecture.md has the first table, and a test holds it to this one."""

from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import pytest

from migrator.model import Answer, PlannedPost, Post, Status, Taxonomy, TermKey, Visibility
from migrator.sync.copies import Copy, Receipt
from migrator.sync.decide import decide, is_proven
from migrator.sync.marker import SHELL, details_of
from migrator.sync.merge import Held, Wanted, merge, merge_status, merge_terms
from migrator.sync.plan import Options
from migrator.sync.terms import tag_key, tag_line_in, with_tag_line, without_tag_line
from tests.support.copies import WRITTEN, copy_of

CATEGORY, TAG = Taxonomy
MARKUP = "<!-- wp:paragraph -->\n<p>아침에 강가를 오래 걸었습니다.</p>\n<!-- /wp:paragraph -->"

TABLE = [
    # The post, its facts, the action, and the facts that override it
    ("Could not be converted", "not_converted", "skip", "NOT_CONVERTED", None),
    (
        "Has no copy, but an unmarked post has its title and time",
        "absent lookalike",
        "skip",
        "LOOKALIKE",
        "force",
    ),
    ("Was trashed or deleted by the user", "absent removed", "skip", "REMOVED", "named"),
    ("Has no copy", "absent", "create", "NEW", None),
    ("Was edited on the site", "edited changed", "skip", "EDITED", "force"),
    ("Is public, and its new version is not proven", "public changed", "skip", "UNPROVEN", "vouched"),
    ("Is an empty shell", "shell", "create", "NEW", None),
    ("Has what the merge gives it", "", "keep", "CURRENT", None),
    ("Is in any other state", "changed", "update", "CHANGED", None),
]


def wanted_post(
    status=Status.PENDING, *, source="old", markup=MARKUP, tags=(), answer=None, is_vouched_for=False
):
    post = Post(1, "제목", WRITTEN, tags=tags, digest=source)
    planned = PlannedPost(
        post, "slug", status, answer or Answer(), is_vouched_for=is_vouched_for, details=details_of(post)
    )
    return Wanted(planned, status, post.title, markup)


def delivered(wanted, **marker):
    """The copy that a run makes of it."""
    shell = copy_of(1, 10, marker={"status": SHELL})
    merged = merge(wanted, shell, Held(shell), force=False)
    written = replace(merged.marker, **marker)
    stored = replace(shell.post, content=written.stamp(wanted.markup), status=wanted.status)
    return Copy.marked(replace(stored, excerpt=merged.fields.get("excerpt", "")), written)


def action_for(words):
    facts = set(words.split())
    first = wanted_post(Status.PUBLISH if "public" in facts else Status.PENDING)
    copy = copy_of(1, 10, marker={"status": SHELL}) if "shell" in facts else delivered(first)
    copy = None if "absent" in facts else replace(copy, is_edited="edited" in facts)
    newer = {"source": "new", "markup": MARKUP.replace("강가", "바닷가")} if "changed" in facts else {}
    answer = Answer(Visibility.PRIVATE) if "hidden" in facts else None
    status = Status.PRIVATE if answer else Status.PUBLISH if "vouched" in facts else Status.PENDING
    wanted = wanted_post(status, answer=answer, is_vouched_for="vouched" in facts, **newer)
    held = Held(copy, "lookalike" in facts, "removed" in facts)
    options = Options({1}, {1} if "named" in facts else (), force="force" in facts)
    return decide(wanted.planned, None if "not_converted" in facts else wanted, held, options)


@pytest.mark.parametrize(
    ("_post", "facts", "verb", "reason", "override"), TABLE, ids=[row[0] for row in TABLE]
)
def test_the_action(_post, facts, verb, reason, override):
    action = action_for(facts)
    assert (action.verb.name.lower(), action.reason.name) == (verb, reason)
    if verb == "skip":
        overriding = [
            each
            for each in ("force", "named", "vouched")
            if action_for(f"{facts} {each}").verb != action.verb
        ]
        assert overriding == [override] * bool(override)


def test_the_manual_has_the_same_table():
    manual = (Path(__file__).parents[3] / "docs/architecture.md").read_text("utf-8")
    options = {None: "", "force": "`--force`", "named": "`--post N`", "vouched": "`--status publish`"}
    rows = [
        f"| {post} | {verb.capitalize()} | {options[by]} |".replace("|  |", "| |")
        for post, _, verb, _, by in TABLE
    ]
    assert "\n".join(rows) in manual


@pytest.mark.parametrize("facts", ["", "public", "public edited", "public not_converted"])
def test_a_post_that_the_old_blog_hides_is_made_private_first(facts):
    action = action_for(f"hidden {facts}")
    assert (action.amendment.status, action.status, action.was_exposed) == (
        "private",
        "private",
        "public" in facts,
    )


SHOWN = Answer(Visibility.PUBLIC, was_readable=True)
OTHER = MARKUP.replace("강가", "바닷가")


@pytest.mark.parametrize(
    ("marker", "is_edited", "newer", "expected"),
    [
        pytest.param({}, False, {"markup": OTHER}, True, id="the same source, converted otherwise"),
        pytest.param({"proven": False}, False, {"markup": OTHER}, True, id="which she published herself"),
        pytest.param({}, False, {"source": "new", "markup": OTHER}, False, id="another source"),
        pytest.param({}, False, {"source": "new"}, True, id="another source that looks the same"),
        pytest.param(
            {}, False, {"source": "new", "markup": OTHER, "answer": SHOWN}, True, id="on the old blog"
        ),
        pytest.param({}, False, {"tags": ("비밀",)}, False, id="a new tag"),
        pytest.param({}, False, {"tags": ("비밀",), "answer": SHOWN}, True, id="a new tag on the old blog"),
        pytest.param({}, True, {}, True, id="edited after it was proven"),
        pytest.param({"proven": False}, True, {}, False, id="edited before she published it"),
        pytest.param(
            {"source": ""}, False, {"source": "", "markup": OTHER}, False, id="no source is recorded"
        ),
    ],
)
def test_what_may_replace_a_public_post(marker, is_edited, newer, expected):
    copy = replace(delivered(wanted_post(Status.PUBLISH), **marker), is_edited=is_edited)
    assert is_proven(wanted_post(**newer), copy, Held(copy)) is expected


@pytest.mark.parametrize(
    ("last_given", "on_site", "wanted", "status", "is_chosen"),
    [
        (SHELL, "publish", "pending", "pending", False),
        (SHELL, "pending", "publish", "publish", False),
        ("pending", "pending", "publish", "publish", False),
        ("pending", "pending", "draft", "draft", False),
        ("draft", "draft", "pending", "pending", False),
        ("publish", "publish", "private", "private", False),
        ("publish", "publish", "pending", "publish", False),
        ("private", "private", "pending", "private", False),
        ("publish", "draft", "publish", "draft", True),
        ("pending", "publish", "private", "publish", True),
        ("pending chosen", "pending", "publish", "pending", True),
        ("draft reopened", "pending", "draft", "draft", False),
        ("draft reopened", "pending", "publish", "publish", False),
        ("publish reopened", "pending", "publish", "draft", True),
    ],
)
def test_the_status(last_given, on_site, wanted, status, is_chosen):
    given, *flags = last_given.split()
    copy = copy_of(
        1, 10, status=on_site, modified=WRITTEN, marker={"status": given, **dict.fromkeys(flags, True)}
    )
    assert merge_status(Status(wanted), copy) == (status, is_chosen)


@pytest.mark.parametrize(
    ("seconds_after_delivery", "has_receipt", "status"),
    [
        (0, True, "pending"),
        (-3, True, "pending"),
        (5, True, "draft"),
        (-900, True, "draft"),
        (0, False, "draft"),
    ],
)
def test_a_draft_moves_on_only_if_it_was_surely_not_modified(seconds_after_delivery, has_receipt, status):
    sent = WRITTEN + timedelta(days=900)
    receipt = Receipt(10, WRITTEN, copy_of(1, 10).marker, "", sent) if has_receipt else None
    modified = sent + timedelta(seconds=seconds_after_delivery)
    copy = copy_of(1, 10, status="draft", modified=modified, marker={"status": "draft"}, receipt=receipt)
    assert merge_status(Status.PENDING, copy)[0] == status


@pytest.mark.parametrize(
    ("first", "on_site", "then", "sent"),
    [
        pytest.param("pending", "", "publish", "아침에 강가를 오래 걸었습니다.", id="it becomes public"),
        pytest.param("pending", "내 요약", "publish", None, id="she wrote her own"),
        pytest.param("publish", "", "publish", None, id="she took ours away"),
        pytest.param("publish", None, "private", "", id="it leaves the public"),
        pytest.param("pending", "", "pending", None, id="it waits"),
    ],
)
def test_the_excerpt(first, on_site, then, sent):
    copy = delivered(wanted_post(Status(first)))
    copy = copy if on_site is None else replace(copy, post=replace(copy.post, excerpt=on_site))
    assert merge(wanted_post(Status(then)), copy, Held(copy), force=False).fields.get("excerpt") == sent


@pytest.mark.parametrize("tags", [(), ("산책",), ("c#", "c++", "R&D", "<b>", "두 낱말", "[gallery]", "a--b")])
def test_a_line_of_tags_reads_back_and_leaves_no_trace(tags):
    content = with_tag_line(MARKUP, tags)
    assert tag_line_in(content, [tag_key(name).label for name in tags]) == tags
    assert without_tag_line(content, tags) == MARKUP


TRAVEL, FOOD = TermKey(CATEGORY, ("여행",)), TermKey(CATEGORY, ("요리",))
SEA, HILL, UNMADE = (TermKey(TAG, (name,)) for name in ("바다", "산", "아직 없음"))
IDS = {TRAVEL: 2, FOOD: 3, SEA: 11, HILL: 12}
BY_LABEL = {key.label: term_id for key, term_id in IDS.items()}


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
    result = merge_terms(wanted, {key.label: IDS[key] for key in earlier}, on_site, BY_LABEL)
    assert [*result.ids[CATEGORY], *result.ids[TAG]] == expected
    assert result.assigned == {key.label: IDS[key] for key in wanted}


def test_a_term_that_the_site_lacks_is_not_recorded_as_given():
    result = merge_terms([SEA, UNMADE], {}, {}, BY_LABEL)
    assert (result.lacking, list(result.assigned)) == ([UNMADE], [SEA.label])
