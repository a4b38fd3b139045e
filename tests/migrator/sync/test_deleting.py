"""Every decision to delete or hide something on the site. Each row takes away one reason to do it."""

from dataclasses import replace

import pytest

from migrator.copies.inventory import Inventory
from migrator.copies.removal import plan_removal
from migrator.model import Taxonomy
from migrator.sync.marker import UNFINISHED
from migrator.targets.live.strays import listed_orphans, placeholders, second_uploads, spare_drafts
from migrator.wordpress.resources import SiteComment, SiteTerm
from tests.support.holdings import UPLOADS, copy_of, foreign, upload

STEM = f"t2w-{'a' * 20}"
SHOWN = f'<img src="{UPLOADS}/{STEM}.png">'
OURS = copy_of(1, 10, SHOWN, terms=[3], marker={"terms": ("category:top", "category:sub")})
PICTURE, RENAMED = upload(20, 10), upload(20, 10, "사진.png")
TOP, SUB = SiteTerm(2, Taxonomy.CATEGORY, "위", "top", 0), SiteTerm(3, Taxonomy.CATEGORY, "밑", "sub", 2)


def inventory(posts=(), media=(), terms=()):
    return Inventory(posts, media, terms, frozenset())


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
    removal = plan_removal(inventory([OURS, other], [item]), [OURS], sees_all=True)
    assert (removal.posts, removal.files, removal.files_to_hide) == ([OURS], [item] * is_deleted, [])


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
    removal = plan_removal(inventory([OURS, other], [item]), [OURS], sees_all=True)
    assert removal.shared_files == [item] * is_hidden


def test_an_authors_undo_hides_her_files_and_deletes_nothing():
    media = [PICTURE, upload(21, 10, letter="b", is_private=True), upload(22, 0, letter="c")]
    removal = plan_removal(inventory([OURS], media, [TOP, SUB]), [OURS], sees_all=False)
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
    removal = plan_removal(inventory([copy], [PICTURE]), [copy], sees_all=True)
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
    ],
)
def test_undo_deletes_a_term(terms, used, deleted):
    site = inventory([OURS, foreign(11, terms=used)], terms=terms)
    assert plan_removal(site, [OURS], sees_all=True).terms == deleted


SECOND = upload(21, 10, f"{STEM}-1.png")


@pytest.mark.parametrize(
    ("item", "other", "facts", "is_deleted"),
    [
        pytest.param(SECOND, foreign(11, SHOWN), "", True, id="only the first is used"),
        pytest.param(SECOND, foreign(11), "earlier", True, id="of an earlier run"),
        pytest.param(SECOND, foreign(11), "author", True, id="an Author's of this run"),
        pytest.param(SECOND, foreign(11), "author earlier", False, id="an Author cannot know"),
        pytest.param(upload(21, 10, letter="b"), foreign(11), "", False, id="the only one of its kind"),
        pytest.param(upload(21, 11, f"{STEM}-1.png"), foreign(11), "", False, id="of another post"),
        pytest.param(SECOND, foreign(11, f'<img src="/{STEM}-1-9x9.png">'), "", False, id="shown"),
        pytest.param(SECOND, foreign(11, cover_id=21), "", False, id="a featured image"),
    ],
)
def test_a_run_deletes_a_second_upload(item, other, facts, is_deleted):
    before = inventory([OURS, other], [PICTURE, item] if "earlier" in facts else [PICTURE])
    found = second_uploads([PICTURE, item], {PICTURE.hash: 20}, {10}, before, sees_all="author" not in facts)
    assert found == [item] * is_deleted


@pytest.mark.parametrize(
    ("draft", "is_deleted"),
    [
        pytest.param(copy_of(1, 11, marker={"status": UNFINISHED}), True, id="spare"),
        pytest.param(copy_of(1, 10, marker={"status": UNFINISHED}), False, id="the chosen copy"),
        pytest.param(copy_of(2, 11, marker={"status": UNFINISHED}), False, id="the only copy"),
        pytest.param(copy_of(1, 12, marker={"status": UNFINISHED}), False, id="has files"),
        pytest.param(copy_of(1, 11), False, id="finished"),
        pytest.param(
            copy_of(1, 11, marker={"status": UNFINISHED, "migration": "x"}), False, id="another blog's"
        ),
        pytest.param(copy_of(1, 11, marker={"status": UNFINISHED}, is_edited=True), False, id="edited"),
        pytest.param(copy_of(1, 11, marker={"status": UNFINISHED}, status="trash"), False, id="in the trash"),
        pytest.param(foreign(11, UNFINISHED), False, id="only speaks of one"),
    ],
)
def test_a_run_deletes_a_spare_draft(draft, is_deleted):
    assert spare_drafts([draft], {"m"}, {1: 10}, [upload(20, 12)]) == [draft] * is_deleted


@pytest.mark.parametrize(
    ("post_id", "is_complete", "is_deleted"), [(10, False, 1), (10, True, 0), (11, False, 0)]
)
def test_a_run_deletes_a_placeholder(post_id, is_complete, is_deleted):
    comment = SiteComment(1, post_id, "1@tistory.invalid", is_complete)
    assert placeholders([comment], {10}) == [comment] * is_deleted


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
    assert listed_orphans([item], inventory([foreign(11, SHOWN, status=status)])) == [item] * is_hidden
