"""Each `fixtures/golden/NAME.html` must give `NAME.blocks.html`, whose last line lists the notes.

After a deliberate change, run with UPDATE_GOLDEN=1 and read the diff.
"""

import base64
import gc
import json
import os
import random
from pathlib import Path

import lxml.etree
import lxml.html
import pytest

from processors.ports import FileAddress
from tests.support.browser import PHONE, offline_page
from tests.support.conversion import convert
from tests.support.editor import after_an_edit, invalid_blocks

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


def test_no_tree_waits_for_the_garbage_collector():
    """Python does not see the memory of an lxml tree, so a cycle would keep many posts alive at once."""
    gc.collect()
    gc.set_debug(gc.DEBUG_SAVEALL)
    try:
        for body in BODIES.values():
            convert(body)
        gc.collect()
        assert [it.tag for it in gc.garbage if lxml.etree.iselement(it)] == []
    finally:
        gc.set_debug(0)
        gc.garbage.clear()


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


def converted(**options):
    with_math = {"math": convert(BODIES["formulas"], formula_blocks=True, **options).markup}
    return {name: convert(body, **options).markup for name, body in BODIES.items()} | with_math


def test_an_authors_save_changes_nothing_but_frames(wordpress):
    markups = converted(is_filtered=True)
    saved = through(wordpress, "'wp_kses_post'", markups)
    changed = [
        n for n in markups if lxml.html.tostring(parsed(saved[n])) != lxml.html.tostring(parsed(markups[n]))
    ]
    assert changed == [name for name, markup in markups.items() if "<iframe" in markup]


def rendered(site, markups):
    site.plugin("add_filter('pre_oembed_result', fn() => '<b>embedded</b>');")
    return through(site, "fn($markup) => apply_filters('the_content', $markup)", markups)


def words(markup):
    tree = parsed(markup)
    lxml.etree.strip_elements(tree, "annotation")
    return tree.text_content().split()


def random_typing():
    signs = [
        *"\"'`.-x019 aé가(),:;[]&\xa0",
        "...",
        "--",
        " (tm)",
        "'em",
        "Wordpress",
        ":)",
        "<b>",
        "</b>",
        "<br>",
    ]
    lines = ("".join(random.Random(seed).choices(signs, k=12)) for seed in range(500))
    return convert("".join(f"<p>{line}</p>" for line in lines)).markup


@pytest.mark.parametrize("save", [dict, after_an_edit], ids=["as delivered", "after an edit"])
def test_the_page_shows_what_was_typed(wordpress, save):
    markups = {name: it for name, it in converted().items() if "wp:embed" not in it}
    markups["random"] = random_typing()
    markups["unprotected"] = "<!-- wp:paragraph -->\n<p>--save</p>\n<!-- /wp:paragraph -->"
    shown = rendered(wordpress, save(markups))
    differing = [name for name in markups if words(markups[name]) != words(shown[name])]
    # Of several addresses alone on their lines in code, the editor escapes only the first.
    assert differing == ["code-that-the-editor-leaves-unescaped"] * (save is after_an_edit) + ["unprotected"]


def test_no_post_is_wider_than_a_phone(wordpress):
    versions = {
        "as delivered": converted(),
        "by an Author": converted(is_filtered=True),
        "after an edit": after_an_edit(converted()),
        "unprotected": {"long-words": f"<!-- wp:paragraph -->\n<p>{'m' * 60}</p>\n<!-- /wp:paragraph -->"},
    }
    too_wide = []
    with offline_page() as (page, _):
        page.set_viewport_size(PHONE)
        for name, markups in versions.items():
            content = markups["long-words"] + markups.get("math", "")
            page.goto(wordpress.rest("POST", "posts", content=content, status="publish")["link"])
            too_wide += [name] * (page.evaluate("document.documentElement.scrollWidth") > PHONE["width"])
    assert too_wide == ["unprotected"]
