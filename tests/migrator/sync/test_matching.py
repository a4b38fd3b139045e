"""Which posts, blogs and terms on a site are the backup's."""

from datetime import timedelta

import pytest

from migrator.errors import UserError
from migrator.model import Post, Taxonomy, TermKey
from migrator.sync.copies import copies_of_backup, copies_of_blog, terms_of_backup
from migrator.sync.marker import details_of
from migrator.wordpress.resources import SiteTerm
from tests.support.copies import WRITTEN, copy_of

LATER = WRITTEN + timedelta(days=9)
FIRST = Post(1, "제목", WRITTEN)


@pytest.mark.parametrize(
    ("blog", "marker", "on_site", "is_copy"),
    [
        pytest.param("mine", {}, {"date": LATER, "title": "딴것"}, True, id="the name is enough"),
        pytest.param("renamed", {}, {}, True, id="a renamed blog"),
        pytest.param("other", {}, {"title": "딴것"}, False, id="another name and title"),
        pytest.param("other", {}, {"date": LATER}, False, id="another name and time"),
        pytest.param("", {}, {"title": "딴것"}, True, id="the backup lost its name"),
        pytest.param("", {"blog": ""}, {"date": LATER}, False, id="only the title agrees"),
        pytest.param(
            "", {"blog": "", "written": LATER.isoformat()}, {}, False, id="only the site's date does"
        ),
        pytest.param("", {"blog": "", "written": WRITTEN.isoformat()}, {"date": LATER}, True, id="redated"),
        pytest.param(
            "", {"blog": "", "details": details_of(FIRST)}, {"date": LATER}, True, id="redated, early"
        ),
        pytest.param(
            "", {"blog": ""}, {"date": WRITTEN + timedelta(seconds=2)}, True, id="kept from its twin"
        ),
    ],
)
def test_a_post(blog, marker, on_site, is_copy):
    copy = copy_of(1, 10, marker=marker, **on_site)
    assert copies_of_backup([copy], blog, [FIRST]) == [copy] * is_copy


def nameless(number, migration="m", **details):
    return copy_of(number, number, marker={"blog": "", "migration": migration}, **details)


@pytest.mark.parametrize(("in_backup", "found"), [([1, 2, 3], [1, 2, 3, 4]), ([1, 3], [1])])
def test_a_nameless_blog_is_known_by_most_of_its_posts(in_backup, found):
    on_site = [nameless(1), nameless(2), nameless(3, date=LATER), nameless(4)]
    posts = [Post(number, "제목", WRITTEN) for number in in_backup]
    assert [copy.marker.post for copy in copies_of_backup(on_site, "", posts)] == found


A, B, IMPORTED = nameless(1, "a"), nameless(1, "b", date=LATER), nameless(2, "")


@pytest.mark.parametrize(
    ("on_site", "delivered", "meant"),
    [
        ([A, IMPORTED], [], [A, IMPORTED]),
        ([A, B], [B], [B]),
        ([A, nameless(5, "b")], [A], [A]),
        ([A, IMPORTED], [A], [A, IMPORTED]),
        ([A, IMPORTED, nameless(1, "", date=LATER)], [A], [A]),
        ([A, B], [], None),
        ([A, B], [A, B], None),
    ],
)
def test_undo_and_publish_mean_one_nameless_blog(on_site, delivered, meant):
    markers = [copy.marker for copy in delivered]
    if meant:
        assert copies_of_blog(on_site, (), markers) == meant
    else:
        with pytest.raises(UserError, match="have no name"):
            copies_of_blog(on_site, (), markers)


def category(*path):
    return TermKey(Taxonomy.CATEGORY, path)


ALGEBRA = Post(1, "제목", WRITTEN, category=("수학", "대수"))
RENAMED = [
    SiteTerm(term_id, Taxonomy.CATEGORY, name, name, parent_id)
    for term_id, name, parent_id in [
        (1, "Uncategorized", 0),
        (2, "Math", 0),
        (3, "Algebra", 2),
        (4, "기하", 2),
    ]
]
RECORDED = {"assigned": {category("수학", "대수").label: 3}}


@pytest.mark.parametrize(
    ("marker", "on_post", "ids"),
    [
        pytest.param(RECORDED, [3], [2, 3, 4], id="by the recorded id"),
        pytest.param(RECORDED, [4], [None] * 3, id="which the post no longer has"),
        pytest.param({"details": details_of(ALGEBRA)}, [3], [2, 3, 4], id="imported"),
        pytest.param({"details": details_of(ALGEBRA)}, [1], [None] * 3, id="imported, then deleted"),
        pytest.param({"details": details_of(ALGEBRA)}, [3, 4], [None] * 3, id="imported, and in two"),
        pytest.param({"details": "other"}, [3], [None] * 3, id="imported, then moved on Tistory"),
    ],
)
def test_a_renamed_category(marker, on_post, ids):
    found = terms_of_backup(RENAMED, {1: copy_of(1, 10, marker=marker, terms=on_post)}, [ALGEBRA])
    keys = category("수학"), category("수학", "대수"), category("수학", "기하")
    assert [found[key].id if key in found else None for key in keys] == ids
