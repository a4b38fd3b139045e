"""A marker outlives the release that wrote it, so its spelling is fixed."""

import json
from pathlib import Path

import pytest

from migrator.errors import UserError
from migrator.sync.marker import Marker, date_in, fingerprint

PINNED = json.loads((Path(__file__).parents[3] / "fixtures/released/fingerprints.json").read_bytes())
CONTENT = (
    '<!-- wp:paragraph -->\n<p>글 &#091;1] <a href="https://old.example/?name=a">앞</a></p>\n<!-- /wp:paragraph -->\n\n'
    '<!-- wp:image -->\n<figure><img src="https://old.example/t2w-0123456789abcdef0123.png" alt=""/></figure>\n<!-- /wp:image -->'
)


def test_a_fingerprint_is_what_earlier_releases_computed():
    assert fingerprint("제목", CONTENT) == "e8054ade101508ec"


def test_respelling_and_a_new_domain_are_no_edit():
    respelled = (
        CONTENT.replace("&#091;", "[").replace('""/>', '"" />').replace("old.example", "new.example/blog")
    )
    assert (
        fingerprint("제목", respelled)
        == fingerprint("제목", CONTENT)
        != fingerprint("제목", CONTENT.replace("글", "말"))
    )


def test_a_marker_with_fields_of_a_later_release_is_read():
    content = '<!-- wp:paragraph {"metadata":{"tistory2wp":{"blog":"a","post":3,"hash":"h","status":"draft","later":1}}} -->'
    assert Marker.read(content) == Marker("a", 3, "h", "draft", v=1)


@pytest.mark.parametrize("quirk", PINNED)
def test_a_fingerprint_is_the_same_with_every_libxml2(quirk):
    assert fingerprint("제목 &#045; &amp;", PINNED[quirk]["content"]) == PINNED[quirk]["fingerprint"]


def test_the_site_before_a_link_by_id_is_no_edit_and_an_earlier_fingerprint_with_one_still_fits():
    linking = CONTENT.replace("?name=a", "?p=7")
    assert Marker("a", 3, fingerprint("제목", linking)).fits(
        "제목", linking.replace("old.example", "new.example")
    )
    assert Marker("a", 3, "86912c04c0e2b5c7").fits("제목", linking)


def test_a_marker_of_a_later_version_is_refused():
    with pytest.raises(UserError, match="newer tistory2wp"):
        Marker.from_dict({"post": 3, "v": 4})


def test_a_title_taken_from_the_page_is_not_vouched_for_by_the_backups_digest():
    assert Marker.from_dict({"post": 3, "written": "x", "source": "s", "retitled": True}).source == ""


def test_a_marker_is_read_back_whole():
    marker = Marker(
        "a", 3, "h", source="s", proven=True, written="2020-01-01T00:00:00+09:00", assigned={"ab": 7}
    )
    assert Marker.read(marker.stamp(CONTENT)) == marker and date_in(marker.written).year == 2020


def test_damaged_fields_of_a_marker_count_as_absent():
    marker = Marker.from_dict({"post": 3, "written": "2020-01-01", "assigned": {"ab": "7"}, "terms": 5})
    assert (date_in(marker.written), marker.assigned, marker.terms) == (None, {}, ())
