"""Every decision to delete or hide something on the site. Each row takes away one reason to do it."""

from dataclasses import replace

import pytest

from migrator.model import Taxonomy
from migrator.sync.marker import SHELL
from migrator.sync.removal import (
    Use,
    comments_to_delete,
    files_to_switch,
    leftovers,
    plan_removal,
    spare_shells,
    to_undo,
    with_new_comments,
)
from migrator.wordpress.resources import OtherContent, SiteComment, SiteTerm
from tests.support.copies import UPLOADS, copy_of, foreign, upload

STEM = f"t2w-{'a' * 20}"
SHOWN = f'<img src="{UPLOADS}/{STEM}.png">'
OURS = copy_of(1, 10, SHOWN, terms=[3], marker={"terms": ("category:top", "category:sub")})
PICTURE, RENAMED = upload(20, 10), upload(20, 10, "사진.png")
TOP, SUB = SiteTerm(2, Taxonomy.CATEGORY, "위", "top", 0), SiteTerm(3, Taxonomy.CATEGORY, "밑", "sub", 2)


def undoing(copy, others=(), media=(), terms=(), *, sees_all=True):
    may_go = to_undo([copy], (), media, terms, is_whole=True)
    return plan_removal(may_go, map(Use.of, [copy, *others]), terms, sees_all=sees_all)


def tidying(copies, others=(), media=(), terms=(), *, with_location=(), sees_all=True):
    may_go = leftovers([], copies, media, {PICTURE.hash: PICTURE.id}, with_location, terms)
    return plan_removal(may_go, map(Use.of, [*copies, *others]), terms, sees_all=sees_all)


@pytest.mark.parametrize(
    ("item", "other", "is_deleted"),
    [
        pytest.param(PICTURE, foreign(11), True, id="unused"),
        pytest.param(upload(20, 0), foreign(11), True, id="its post was deleted"),
        pytest.param(RENAMED, foreign(11, f'<img src="{UPLOADS}/다른.png">'), True, id="renamed and unused"),
        pytest.param(
            replace(PICTURE, url=f"http://10.0.0.1:80/{STEM}.png"),
            foreign(11, '<a href="http://10.0.0.1:80/">'),
            True,
            id="a host is no file name",
        ),
        pytest.param(upload(20, 11), foreign(11), False, id="attached to another post"),
        pytest.param(PICTURE, foreign(11, SHOWN), False, id="shown"),
        pytest.param(PICTURE, foreign(11, SHOWN, status="trash"), False, id="shown in the trash"),
        pytest.param(PICTURE, foreign(11, f"[x {STEM}-300x200.webp]"), False, id="at another size"),
        pytest.param(PICTURE, foreign(11, cover_id=20), False, id="a featured image"),
        pytest.param(PICTURE, foreign(11, '[gallery ids="7,20"]'), False, id="in a gallery by id"),
        pytest.param(PICTURE, foreign(11, '<!-- wp:cover {"id":20} /-->'), False, id="in a block by id"),
        pytest.param(PICTURE, copy_of(2, 11, SHOWN, marker={"blog": "other"}), False, id="by another blog"),
        pytest.param(RENAMED, foreign(11, '<img src="/%EC%82%AC%EC%A7%84-9x9.png">'), False, id="renamed"),
    ],
)
def test_undo_deletes_a_file(item, other, is_deleted):
    removal = undoing(OURS, [other], [item])
    assert (removal.posts, removal.files) == ([OURS], [item] * is_deleted)


@pytest.mark.parametrize(
    ("item", "other", "is_hidden"),
    [
        pytest.param(PICTURE, foreign(11, SHOWN), True, id="a draft shows it"),
        pytest.param(PICTURE, foreign(11, SHOWN, status="publish"), False, id="a public post shows it"),
        pytest.param(PICTURE, foreign(11), False, id="it is deleted"),
        pytest.param(upload(20, 11), foreign(11, SHOWN), False, id="its own post stays"),
        pytest.param(upload(20, 10, is_private=True), foreign(11, SHOWN), False, id="hidden already"),
    ],
)
def test_undo_hides_a_shared_file(item, other, is_hidden):
    removal = undoing(OURS, [other], [item])
    assert removal.files_to_hide == [item] * is_hidden


def test_an_authors_undo_hides_her_files_and_deletes_nothing():
    media = [PICTURE, upload(21, 10, letter="b", is_private=True), upload(22, 0, letter="c")]
    removal = undoing(OURS, [], media, [TOP, SUB], sees_all=False)
    assert (removal.posts, removal.files, removal.files_to_hide, removal.terms) == ([OURS], [], [PICTURE], [])


@pytest.mark.parametrize(
    ("facts", "is_trashed", "takes_its_file"),
    [
        ({}, True, True),
        ({"status": "trash"}, False, True),
        ({"is_edited": True}, False, False),
        ({"is_edited": True, "status": "trash"}, False, False),
    ],
)
def test_undo_trashes_a_post(facts, is_trashed, takes_its_file):
    copy = copy_of(1, 10, SHOWN, **facts)
    removal = undoing(copy, [], [PICTURE])
    assert (removal.posts, removal.files) == ([copy] * is_trashed, [PICTURE] * takes_its_file)


@pytest.mark.parametrize(
    ("terms", "used", "deleted"),
    [
        pytest.param([TOP, SUB], [], [TOP, SUB], id="unused"),
        pytest.param([TOP, SUB], [2], [SUB], id="the parent is used"),
        pytest.param([TOP, SUB], [3], [], id="the child is used"),
        pytest.param(
            [TOP, SiteTerm(4, Taxonomy.CATEGORY, "내 것", "mine", 2)], [], [], id="the user's child"
        ),
        pytest.param(
            [TOP, SUB, SiteTerm(4, Taxonomy.CATEGORY, "내 것", "mine", 3)], [], [], id="the user's grandchild"
        ),
        pytest.param([SiteTerm(5, Taxonomy.TAG, "위", "top", 0)], [], [], id="a tag of that slug"),
        pytest.param([TOP, replace(SUB, description="내가 쓴 설명")], [], [], id="she described it"),
    ],
)
def test_undo_deletes_a_term(terms, used, deleted):
    assert undoing(OURS, [foreign(11, terms=used)], [], terms).terms == deleted


def test_undo_spares_a_term_that_a_menu_names():
    assert undoing(OURS, [OtherContent("", 0, frozenset({2}))], [], [TOP, SUB]).terms == [SUB]


@pytest.mark.parametrize(
    ("comment", "is_spared"),
    [
        pytest.param(SiteComment(1, 10, "reader@example.com"), True, id="a new reader's"),
        pytest.param(SiteComment(1, 10, "1@tistory.invalid"), False, id="from the old blog"),
        pytest.param(SiteComment(1, 10, "bot@example.com", is_discarded=True), False, id="spam"),
        pytest.param(SiteComment(1, 11, "reader@example.com"), False, id="on another post"),
    ],
)
def test_undo_spares_a_post_for_its_comments(comment, is_spared):
    assert with_new_comments([OURS], [comment]) == [OURS] * is_spared


SECOND = upload(21, 10, f"{STEM}-1.png")


@pytest.mark.parametrize(
    ("item", "other", "facts", "is_deleted"),
    [
        pytest.param(SECOND, foreign(11, SHOWN), "", True, id="only the first is used"),
        pytest.param(SECOND, foreign(11), "author", False, id="an Author cannot know"),
        pytest.param(upload(21, 10, letter="b"), foreign(11), "", False, id="the only one of its kind"),
        pytest.param(upload(21, 11, f"{STEM}-1.png"), foreign(11), "", False, id="of another post"),
        pytest.param(SECOND, foreign(11, f'<img src="/{STEM}-1-9x9.png">'), "", False, id="shown"),
        pytest.param(SECOND, foreign(11, cover_id=21), "", False, id="a featured image"),
    ],
)
def test_a_run_deletes_a_second_upload(item, other, facts, is_deleted):
    assert tidying([OURS], [other], [PICTURE, item], sees_all=not facts).files == [item] * is_deleted


LOCATED = upload(22, 10, letter="c")


@pytest.mark.parametrize(
    ("with_location", "other", "is_deleted"),
    [
        pytest.param([LOCATED.hash], foreign(11), True, id="replaced"),
        pytest.param(
            [LOCATED.hash], foreign(11, f'<img src="{LOCATED.url}">'), False, id="her own post shows it"
        ),
        pytest.param([], foreign(11), False, id="it has only left the post"),
    ],
)
def test_a_run_deletes_a_photo_that_tells_its_location(with_location, other, is_deleted):
    assert (
        tidying([OURS], [other], [PICTURE, LOCATED], with_location=with_location).files
        == [LOCATED] * is_deleted
    )


SECRET = SiteTerm(7, Taxonomy.TAG, "비밀", "secret", 0)


@pytest.mark.parametrize(
    ("tag", "other", "is_deleted"),
    [
        pytest.param(SECRET, foreign(11), True, id="no post has it"),
        pytest.param(SECRET, foreign(11, tags=[7]), False, id="her own draft has it"),
        pytest.param(replace(SECRET, description="설명"), foreign(11), False, id="she described it"),
        pytest.param(replace(SECRET, slug="hers"), foreign(11), False, id="no run made it"),
    ],
)
def test_a_run_deletes_a_hidden_posts_tag(tag, other, is_deleted):
    hidden = copy_of(1, 10, marker={"terms": ("post_tag:secret",)})
    assert tidying([hidden], [other], [], [tag]).terms == [tag] * is_deleted


@pytest.mark.parametrize(
    ("draft", "is_deleted"),
    [
        pytest.param(copy_of(1, 11, marker={"status": SHELL}), True, id="spare"),
        pytest.param(copy_of(1, 10, marker={"status": SHELL}), False, id="the chosen copy"),
        pytest.param(copy_of(2, 11, marker={"status": SHELL}), False, id="the only copy"),
        pytest.param(copy_of(3, 12, marker={"status": SHELL}), True, id="its post is left out"),
        pytest.param(copy_of(1, 11), False, id="finished"),
        pytest.param(copy_of(1, 11, marker={"status": SHELL}, is_edited=True), False, id="edited"),
        pytest.param(copy_of(1, 11, marker={"status": SHELL}, status="trash"), False, id="in the trash"),
    ],
)
def test_a_run_deletes_a_spare_shell(draft, is_deleted):
    assert spare_shells([draft], {1: OURS}, {3}) == [draft] * is_deleted


@pytest.mark.parametrize(
    ("post_id", "is_complete", "is_deleted"), [(10, False, 1), (10, True, 0), (11, False, 0)]
)
def test_a_run_deletes_a_placeholder(post_id, is_complete, is_deleted):
    comment = SiteComment(1, post_id, "1@tistory.invalid", is_complete)
    assert comments_to_delete([comment], {10}) == [comment] * is_deleted


@pytest.mark.parametrize(
    ("item", "status", "is_hidden"),
    [
        (upload(20, 0), "draft", True),
        (upload(20, 0), "publish", False),
        (upload(20, 0, is_private=True), "draft", False),
        (PICTURE, "draft", False),
    ],
)
def test_a_run_hides_the_file_of_a_deleted_post(item, status, is_hidden):
    assert tidying([], [foreign(11, SHOWN, status=status)], [item]).files_to_hide == [item] * is_hidden


@pytest.mark.parametrize(
    ("item", "status", "becomes_private"),
    [
        (PICTURE, "pending", True),
        (PICTURE, "private", True),
        (PICTURE, "publish", None),
        (upload(20, 10, is_private=True), "publish", False),
        (upload(20, 10, is_private=True), "pending", None),
        (upload(21, 10, letter="b"), "publish", True),
        (upload(21, 99, letter="b"), "publish", None),
    ],
)
def test_a_file_is_private_unless_a_public_post_shows_it(item, status, becomes_private):
    changes = dict(files_to_switch([item], [copy_of(1, 10, SHOWN, status=status)]))
    assert changes.get(item) is becomes_private
