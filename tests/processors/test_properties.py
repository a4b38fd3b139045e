"""Seeded properties over generated posts."""

import random
import re
from itertools import count

import lxml.html
import nh3
import pytest
from lxml import etree

from processors import sanitise
from processors.blocks.writer import write_blocks
from processors.document import serialise
from processors.notes import NoteKind
from processors.ports import PageMetadata
from tests.support.conversion import convert, uploaded
from tests.support.editor import invalid_blocks

WORD = re.compile(r"w\d+w")
CONTAINERS = (
    "<p>{}</p>",
    '<p style="text-align: center; padding-left: 40px;">{}</p>',
    "<div>{}{}</div>",
    '<div style="border: 1px solid red; background: #123456;">{}{}</div>',
    "<b>{}</b>",
    '<span style="color: #ee2323; font-size: 24px;">{}{}</span>',
    '<span style="white-space: pre-wrap;">{}\n{}</span>',
    '<a href="https://example.com/">{}</a>',
    '<h3 id="part">{}</h3>',
    "<ul><li>{}</li><li>{}{}</li></ul>",
    '<ol start="3">{}<li>{}{}</li></ol>',
    "<blockquote>{}{}</blockquote>",
    "<table><tr><td>{}</td></tr></table>",
    '<table><tr><th>{}</th><td rowspan="2">{}</td></tr><tr><td bgcolor="pink">{}</td></tr></table>',
    "<table><tr><td>{}</td><td>{}</td></tr></table>",
    '<div data-ke-type="moreLess"><div class="moreless-content-ignore">{}{}</div></div>',
    "<details><summary>{}</summary>{}</details>",
    '<figure class="imageblock floatLeft"><img src="./img/a.png"><figcaption>{}</figcaption></figure>',
    '<figure><iframe src="https://www.youtube.com/embed/SAMPLE00001"></iframe><figcaption>{}</figcaption></figure>',
)
LEAVES = (
    "{}",
    "{} ",
    "{}<br>",
    "<p>&nbsp;</p>{}",
    "{}<hr>",
    '<a href="https://example.com/" style="background: #cc0000; padding: 9px;">{}</a>',
    '<iframe src="https://coupa.ng/sample"></iframe>{}',
    '<figure class="alignRight"><img src="./img/a.png"></figure>{}',
    "<pre><code>{}</code></pre>",
    '<img src="./img/b.png">{}',
    '<img src="./img/missing.png" alt="">{}',
    '<figure><img src="./img/a.png"></figure><figure><img src="./img/b.png"><figcaption>{}</figcaption></figure>',
    '<figure class="fileblock"><a href="./file/a.zip"><span class="name">{}</span></a></figure>',
    '<figure data-ke-type="opengraph"><a href="https://example.com/"><p class="og-title">{}</p></a></figure>',
)
HOSTILE = (
    *("<script>alert(1)</script>", "<script>", "</script>", "<style>", "</style>", "<svg onload=alert(1)>", "</svg>"),
    *('<a href="javascript:alert(1)">', '<a href=" &#1;jav&#x09;ascript:alert(1)">', '<a href="vbscript:alert(1)">'),
    *('<a href="data:text/html,alert(1)">', '<a href="http://[">', "</a>", "<img src=x onerror=alert(1)>"),
    *('<img src="javascript:alert(1)">', '<img src="https://a.example/&quot;onerror=&quot;alert(1)" alt="&quot;&gt;">'),
    *('<img src="http://a&amp;#91;b/">', '<video src="https://a.example/a.mp4" onplay=alert(1)>', "</video>"),
    *('<iframe src="javascript:alert(1)">', '<iframe src="https://www.google.com/maps/embed" srcdoc="alert(1)">', "</iframe>"),
    *('<p style="background:url(javascript:alert(1));color:expression(alert(1));position:fixed">', "</p>", "<math><mtext>"),
    *("<noscript>", "</noscript>", "<textarea>", "</textarea>", "<form action=javascript:alert(1)>", "<base href=//a.example>"),
    *("<!--", "-->", "<!-- wp:html -->", "<![CDATA[", "]]>", "&lt;script&gt;", "&#0;&#8;&#xd800;", '"', "<", "글", "<x:y {a}=1 \"=2>"),
    *("<table>", "<tr>", "<td>", "</table>", "<ul>", "<li>", "</ul>", "<pre>", "</pre>", "<h2 id='--><b>'>", "<object data=a.swf>"),
    *('<figure data-ke-type="opengraph" data-og-source-url="https://a.example/" onclick=alert(1)>', "</figure>", "<figcaption>"),
    *('<figure data-ke-type="opengraph" data-og-url="javascript:alert(1)" data-og-image="javascript:alert(1)">', "<details>"),
    *('<figure class="fileblock">', '<div class="moreless_content">', "[footnote]", "[/footnote]", "[#M_a|b|", "_M#]", "<br>"),
)  # fmt: skip


def nesting(seed):
    """A post whose every piece of text is a word that occurs once."""
    chance, numbers = random.Random(seed), count()

    def node(depth):
        if depth == 0 or chance.random() < 0.2:
            return chance.choice(LEAVES).format(f"w{next(numbers)}w")
        shape = chance.choice(CONTAINERS)
        return shape.format(*(node(depth - 1) for _ in range(shape.count("{}"))))

    return "".join(node(4) for _ in range(3))


def soup(seed):
    chance = random.Random(seed)
    return "".join(chance.choices(HOSTILE, k=chance.randint(3, 25)))


def failing_fetch(address):
    return PageMetadata(address, error=NoteKind("NetworkError", "failed")())


def test_no_text_is_lost_reordered_or_repeated():
    for seed in range(400):
        body = nesting(seed)
        assert WORD.findall(convert(body).tree.text_content()) == WORD.findall(body), f"seed {seed}"


def test_no_picture_is_lost_or_repeated():
    for seed in range(200):
        body = nesting(seed)
        shown = [source.rpartition("/")[2] for source in convert(body).tree.xpath(".//img/@src")]
        assert shown == re.findall(r"img/([ab]\.png)", body), f"seed {seed}"


def test_the_editor_accepts_generated_posts():
    markups = {f"nesting {seed}": convert(nesting(seed)).markup for seed in range(60)}
    markups |= {f"soup {seed}": convert(soup(seed)).markup for seed in range(150)}
    assert invalid_blocks(markups) == []


def test_writing_leaves_the_document_as_it_was():
    for seed in range(30):
        result = convert(nesting(seed))
        before = serialise(result.document), list(result.document.notes)
        assert write_blocks(result.document, uploaded) == result.markup
        assert (serialise(result.document), result.document.notes) == before


def nh3_clean(markup, *, strict):
    """Without `strict`, nh3 only parses and serialises, which gives the form to compare with."""
    tree = lxml.html.document_fromstring(f"<body>{markup}</body>").body
    if not strict:
        names = {name for node in tree.iter(etree.Element) for name in node.attrib}
        tags = {node.tag for node in tree.iter(etree.Element)}
        schemes = {"javascript", "vbscript", "data", *sanitise.ALLOWED_SCHEMES}
        return nh3.clean(
            markup,
            tags=tags,
            clean_content_tags=set(),
            attributes={"*": names},
            url_schemes=schemes,
            link_rel=None,
        )
    from_the_writer = {"id", "class", "style", "aria-hidden", "data-align", "download", "controls", "loading"}
    attributes = {tag: set(names) for tag, names in sanitise.ALLOWED.items()} | {"*": from_the_writer}
    return nh3.clean(
        markup,
        tags={*sanitise.ALLOWED, "tt", "wbr"},
        attributes=attributes,
        url_schemes=set(sanitise.ALLOWED_SCHEMES),
        link_rel=None,
    )


def test_the_comparison_with_nh3_can_fail():
    for markup in ("<p onclick='a()'>글</p>", "<a href='javascript:a()'>글</a>", "<script>a()</script>"):
        assert nh3_clean(markup, strict=True) != nh3_clean(markup, strict=False)


@pytest.mark.parametrize("fetch", [None, failing_fetch])
def test_nh3_finds_nothing_more_to_remove(fetch):
    for seed in range(1000):
        result = convert(soup(seed), fetch=fetch)
        assert nh3_clean(result.markup, strict=True) == nh3_clean(result.markup, strict=False), f"seed {seed}"
        assert not re.search("url|expression|position", " ".join(result.tree.xpath(".//@style"))), (
            f"seed {seed}"
        )
        assert "data-t2w" not in result.markup
        etree.Element("content").text = result.markup  # raises for what XML cannot hold
