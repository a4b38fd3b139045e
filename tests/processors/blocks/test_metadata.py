import pytest

from processors.blocks.markup import read_metadata, with_metadata
from tests.support.conversion import convert
from tests.support.editor import invalid_blocks

IDENTITY = {"tistory": {"blog": 'a--> <b> & "c" \\ [d] 글', "ids": [7]}}
BODIES = ("", "<h3>제목</h3>", "<ul><li>항목</li></ul>", '<iframe src="https://maps.google.com/a"></iframe>')


@pytest.mark.parametrize("body", BODIES)
def test_metadata_comes_back_and_changes_only_the_first_comment(body):
    plain = convert(body).markup
    marked = with_metadata(plain, IDENTITY)
    assert read_metadata(marked) == IDENTITY
    assert marked.partition("-->")[2] == plain.partition("-->")[2]


def test_the_editor_accepts_blocks_with_metadata():
    assert invalid_blocks({body: with_metadata(convert(body).markup, IDENTITY) for body in BODIES}) == []


def test_metadata_is_found_behind_blocks_that_the_user_added():
    added = '<!-- wp:latest-posts {"order":"asc"} /-->\n<!-- wp:paragraph -->\n<p>새 글</p>\n<!-- /wp:paragraph -->\n'
    assert read_metadata(added + with_metadata(convert("글").markup, IDENTITY)) == IDENTITY


@pytest.mark.parametrize(
    "markup", ["", "<p>글</p>", '<!-- wp:paragraph {"metadata":} -->', '<!-- wp:paragraph {"metadata":7} -->']
)
def test_missing_or_malformed_metadata_is_empty(markup):
    assert read_metadata(markup) == {}
