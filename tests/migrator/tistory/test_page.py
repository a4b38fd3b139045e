"""The slug, the thumbnail and the formulas that a post's page gives."""

from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

import pytest

from migrator.backup.reading import open_backup
from migrator.tistory.page import PostPage
from migrator.web.reply import Reply
from tests.support.backups import Entry, figure, picture, write_backup
from tests.support.old_blog import DEFAULT_COVER
from tests.support.old_blog_runs import move

FILES = {"img/img.png": picture(1), "img/봄 사진.png": picture(2)}
ENTRY = Entry(1, "<p>본문</p>" + "".join(figure(f"./{path}") for path in FILES), files=FILES)


def read(page):
    with open_backup([write_backup(ENTRY)]) as backup:
        live = PostPage(Reply("https://old.example/1", 200, {}, page.encode())).live_post
        return live.proof_of(backup.copies[1])


def test_the_text_address_becomes_the_slug_and_is_redirected(old_blog):
    old_blog.show(ENTRY, slug="옛날-Title")
    old_blog.protect(Entry(2), slug="잠긴-글")
    moved = move(old_blog, [ENTRY, Entry(2)])
    assert (moved.slug(1), moved.slug(2)) == ("옛날-title", "잠긴-글")
    rules = Path("out/redirects/redirection.csv").read_text(encoding="ascii")
    assert quote("/m/entry/옛날-Title") in rules and quote("잠긴") not in rules


def test_a_redirect_to_the_text_address_is_followed(old_blog):
    address = old_blog.serve(quote("/entry/옮긴-주소"), old_blog.page(ENTRY))
    old_blog.serve("/1", status=301, headers={"Location": address})
    moved = move(old_blog, [ENTRY])
    assert (moved.statuses[1], moved.slug(1)) == ("publish", "옮긴-주소")


@pytest.mark.parametrize(
    ("canonical", "slug"),
    [
        ("/entry/봄·여름", "봄·여름"),
        ("/m/entry/a%20b?category=1", "a b"),
        ("/1", None),
        ("/entry/a%0Ab", None),
        ("/entry/%FF", None),
        ("/entry/" + "가" * 999, None),
    ],
)
def test_only_a_sound_text_address_is_a_slug(canonical, slug, old_blog):
    page = old_blog.page(ENTRY).replace(
        "<head>", f'<head><link rel="canonical" href="https://old.example{canonical}">'
    )
    assert read(page).slug == slug


def test_another_blogs_post_lends_no_slug_or_thumbnail(old_blog):
    old_blog.show(Entry(3))
    old_blog.show(replace(ENTRY, date="2019-01-01 00:00:00"), slug="남의-글", cover=picture(3))
    old_blog.protect(Entry(2, date="2019-01-01 00:00:00"), slug="남의-잠긴-글")
    moved = move(old_blog, [ENTRY, Entry(2), Entry(3)])
    assert "남의" not in moved.slug(1) + moved.slug(2) and not old_blog.hits("/dna/1/cover.png")


@pytest.mark.parametrize(
    ("cover", "backup_path"), [("img/봄 사진.png", "./img/봄 사진.png"), ("elsewhere/img.png", None)]
)
def test_the_thumbnail_is_matched_by_its_place_and_not_by_its_name(cover, backup_path, old_blog):
    thumbnail = read(old_blog.page(ENTRY, cover=cover)).thumbnail
    assert thumbnail.backup_path == backup_path
    assert thumbnail.url == f"{old_blog.url}/dna/1/{quote(cover)}?credential=c&expires=1&signature=x%2By%3D"


def test_a_picture_that_the_skin_adds_does_not_shift_the_match(old_blog):
    shown = replace(ENTRY, body='<div><img src="https://ads.example/banner.png"></div>' + ENTRY.body)
    assert read(old_blog.page(shown, cover="img/img.png")).thumbnail.backup_path == "./img/img.png"


@pytest.mark.parametrize("path", [DEFAULT_COVER, "/tistory/1234/attach/abcd"])
def test_a_stand_in_is_no_thumbnail(path, old_blog):
    found = read(old_blog.page(ENTRY).replace(DEFAULT_COVER, path))
    assert found.thumbnail is None


MATHJAX = '<script src="https://cdn.example/mathjax@3/tex-chtml.js"></script>'
KATEX = '<script defer src="https://cdn.example/katex@0.16/auto-render.min.js"></script>'
DISPLAY = r"$$…$$! \[…\]!"
SETUPS = {
    "none": ('<script>window.title = "MathJax 쓰는 법"</script>', ""),
    "defaults": (MATHJAX, rf"\(…\) {DISPLAY}"),
    "loaded by a script": (
        "<script>s.src = '//cdn.example/MathJax.js?config=TeX'</script>",
        rf"\(…\) {DISPLAY}",
    ),
    "MathJax 2": (
        r"""<script type="text/x-mathjax-config">MathJax.Hub.Config({tex2jax: {
        // inlineMath: [['@', '@']],
        inlineMath: [['$','$'], ["\\(","\\)"]], displayMath: [['[math]', '[/math]']]}})</script>"""
        + MATHJAX,
        r"$…$ \(…\) [math]…[/math]!",
    ),
    "added to the defaults": (
        "<script>MathJax = {tex: {inlineMath: {'[+]': [['$', '$']]}}}</script>" + MATHJAX,
        rf"\(…\) $…$ {DISPLAY}",
    ),
    "one backslash too few": (
        r"<script>MathJax = {tex: {inlineMath: [['$', '$'], ['\(', '\)']]}}</script>" + MATHJAX,
        f"$…$ {DISPLAY}",
    ),
    "KaTeX": (
        KATEX
        + r"""<script>renderMathInElement(document.body, {delimiters: [{left: "$$", right: "$$", display: true},
        {left: '$', right: '$', display: false}, {left: "\\begin{align}", right: "\\end{align}", display: true}]})</script>""",
        "$$…$$! $…$",
    ),
}


@pytest.mark.parametrize(("head", "expected"), SETUPS.values(), ids=SETUPS)
def test_the_delimiters_are_those_that_the_skin_set_up(head, expected):
    found = PostPage(Reply("https://old.example/1", 200, {}, head.encode())).formulas(in_post=False)
    assert (
        " ".join(f"{opening}…{closing}{'!' * is_block}" for opening, closing, is_block in found) == expected
    )


def test_formulas_are_drawn_in_every_post_of_a_skin_that_drew_them(old_blog):
    public, private = entries = [Entry(number, r"<p>$$x = \frac{a}{b}$$</p>") for number in (1, 2)]
    old_blog.show(public)
    assert "<mfrac>" not in move(old_blog, entries).content(1)
    for old_blog.head in (MATHJAX, ""):  # a skin that is stripped later changes nothing
        old_blog.show(public)
        moved = move(old_blog, entries, "--refresh")
        assert "<mfrac>" in moved.content(public.number) and "<mfrac>" in moved.content(private.number)


def test_a_script_in_one_post_draws_the_formulas_of_that_post_alone(old_blog):
    formula = r"<p>$$x = \frac{a}{b}$$</p>"
    entries = [Entry(1, MATHJAX + formula), Entry(2, formula)]
    for entry in entries:
        old_blog.show(entry)
    moved = move(old_blog, entries)
    assert "<mfrac>" in moved.content(1) and "<mfrac>" not in moved.content(2)
