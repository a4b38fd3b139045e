"""Each `fixtures/golden/NAME.html` must give `NAME.blocks.html`, whose last line lists the notes.

After a deliberate change, run with UPDATE_GOLDEN=1 and read the diff.
"""

import base64
import json
import os
from pathlib import Path

import lxml.html
import pytest

from processors.ports import FileAddress
from tests.support.conversion import convert
from tests.support.editor import invalid_blocks

GOLDEN = Path(__file__).parents[2] / "fixtures" / "golden"
BODIES = {
    path.stem: path.read_text(encoding="utf-8")
    for path in sorted(GOLDEN.glob("*.html"))
    if not path.name.endswith(".blocks.html")
}


@pytest.mark.parametrize("name", BODIES)
def test_golden_pair(name):
    result = convert(BODIES[name])
    actual = f"{result.markup}\n\n<!-- notes: {', '.join(result.kinds) or 'none'} -->\n"
    expected = GOLDEN / f"{name}.blocks.html"
    if os.environ.get("UPDATE_GOLDEN"):
        expected.write_text(actual, encoding="utf-8", newline="\n")
    assert actual == expected.read_text(encoding="utf-8")


@pytest.mark.parametrize("media_id", [None, 41])
def test_the_editor_accepts_every_block(media_id):
    def address_of(name):
        return FileAddress(f"https://new.example/uploads/{name}", media_id)

    assert (
        invalid_blocks({name: convert(body, address_of=address_of).markup for name, body in BODIES.items()})
        == []
    )


def through(site, php_function, markups):
    given = base64.b64encode(json.dumps(markups).encode()).decode()
    code = f"echo json_encode(array_map({php_function}, json_decode(base64_decode('{given}'), true)));"
    return json.loads(site.php(code))


def parsed(markup):
    return lxml.html.document_fromstring(f"<body>{markup}</body>").body


def test_an_authors_save_changes_nothing_but_frames(wordpress):
    markups = {name: convert(body).markup for name, body in BODIES.items()}
    saved = through(wordpress, "'wp_kses_post'", markups)
    changed = [
        n for n in markups if lxml.html.tostring(parsed(saved[n])) != lxml.html.tostring(parsed(markups[n]))
    ]
    assert changed == [name for name, markup in markups.items() if "<iframe" in markup]


def test_the_page_shows_the_text_as_it_was_typed(wordpress):
    markups = {name: convert(body).markup for name, body in BODIES.items()}
    markups = {name: markup for name, markup in markups.items() if "wp:embed" not in markup}
    markups["unprotected"] = "<!-- wp:paragraph -->\n<p>--save</p>\n<!-- /wp:paragraph -->"
    wordpress.plugin("add_filter('pre_oembed_result', fn() => '<b>embedded</b>');")
    shown = through(wordpress, "fn($markup) => apply_filters('the_content', $markup)", markups)
    words = {
        name: [parsed(each[name]).text_content().split() for each in (markups, shown)] for name in markups
    }
    assert [name for name, (stored, rendered) in words.items() if stored != rendered] == ["unprotected"]
