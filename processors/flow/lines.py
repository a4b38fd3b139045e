"""Collects text into lines, as a browser breaks them, and writes each line with tidy inline elements."""

import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import groupby

from lxml import etree

from processors.dom.colours import is_grey
from processors.dom.css import SIDES, SPREAD, declarations, is_padded, pixels, style_of
from processors.dom.query import BLANKS, Element, role_of, text_of
from processors.dom.tree import append_text, make
from processors.flow.look import BLOCK_TAGS, NORMAL_SIZE, Attributes, Look
from processors.marks import ALIGN, Role

SPACE, LINE_BREAK = " ", "\n"
HALF_SPACE = "half"
"""Too narrow to part words, until it meets another, as between two badges."""

_OWN_LINE = ("block", "flex", "grid", "list-item", "table", "table-row", "flow-root")
# They are padded to look like keys or labels, and a Korean particle follows them with no space.
_PADDED_WORDS = ("code", "kbd", "mark", "samp", "tt")
_LEAST_GAP = {"margin": 4, "padding": 8}  # pixels
_LEAST_HALF_GAP = 3
_LONGEST_LABEL = 20

_SPACES = re.compile(r"[\t\r\n][ \t\r\n]*| [ \t\r\n]+")
# The editor makes every space of pasted text a no-break one, and such a line cannot wrap on a phone.
_HARD_SPACE_BETWEEN_WORDS = re.compile(r"\xa0(?<=\S.)(?=\S)")
_DELIBERATE_HARD_SPACES = 2
_KEEPS_LINES = frozenset(("pre", "pre-wrap", "pre-line", "break-spaces"))
_NESTING = ("strong", "em", "u", "s", "code", "kbd", "sub", "sup")
_ORDINARY_SIZES = (14.5, 17.5)  # other sites' body text

_Wrapper = tuple[str, Attributes]
_Run = tuple[str | Element, Look]


def keep_row_on_one_line(row: Element) -> None:
    """A flex row of a number or a label and one piece of text is a line, even if its parts are `div`s."""
    style = style_of(row)
    if "flex" not in style.get("display", "") or _is_column(style) or len(row) < 2:
        return
    is_only_text = all(
        role_of(part) is None
        and not is_padded(style_of(part))
        and next(part.iterdescendants(*BLOCK_TAGS), None) is None
        for part in row
    )
    if is_only_text and sum(len(text_of(part)) > _LONGEST_LABEL for part in row) <= 1:
        for part in list(row.iterchildren("div", "p")):
            part.tag = "span"


@lru_cache(maxsize=4096)
def gaps_around(tag: str, css: str, parent_css: str) -> tuple[str, str]:
    """What stands for the layout before and after an inline element: one of the three gaps, or nothing."""
    style, parent = declarations(css), declarations(parent_css)
    display, arrangement = style.get("display", ""), parent.get("display", "")
    if "flex" in arrangement or "grid" in arrangement:
        return (LINE_BREAK, LINE_BREAK) if _is_column(parent) else (SPACE, SPACE)
    is_placed = style.get("float") in ("left", "right") or style.get("position") in ("absolute", "fixed")
    is_sized = display.startswith("inline-") and ("width" in style or "min-width" in style)
    if is_placed or is_sized or display == "table-cell" or tag == "button":
        return SPACE, SPACE
    if display in _OWN_LINE:
        return LINE_BREAK, LINE_BREAK
    return _gap(tag, style, "left"), _gap(tag, style, "right")


def runs_on(block: Element) -> bool:
    """Browsers' editors leave such blocks behind where they join two lines."""
    css = block.get("style", "")
    return "inline" in css and block.tag in ("div", "p") and declarations(css).get("display") == "inline"


def _is_column(style: Mapping[str, str]) -> bool:
    if "grid" in style["display"]:
        return "grid-template-columns" not in style
    return "column" in (style.get("flex-direction") or style.get("flex-flow", ""))


def _gap(tag: str, style: Mapping[str, str], side: str) -> str:
    widths = {name: _width(style, name, side) for name in _LEAST_GAP}
    if tag not in _PADDED_WORDS and any(widths[name] >= least for name, least in _LEAST_GAP.items()):
        return SPACE
    return HALF_SPACE if sum(widths.values()) >= _LEAST_HALF_GAP else ""


def _width(style: Mapping[str, str], name: str, side: str) -> float:
    """Of the `margin` or `padding` at the left or right, however it is spelt."""
    end, index = ("start", 0) if side == "left" else ("end", -1)
    around = style.get(name, "0").split()[:4]
    both_ends = style.get(f"{name}-inline", around[SPREAD[len(around)][SIDES.index(side)]]).split()
    length = style.get(f"{name}-{side}") or style.get(f"{name}-inline-{end}") or both_ends[index]
    return pixels(length, relative_to=NORMAL_SIZE)


class Lines:
    """Gathers one container's blocks.

    Lines that a `br` parts share a paragraph. An empty line is a `p` with the role BLANK if it was a
    paragraph of its own, or GAP if it was one more `br`.
    """

    def __init__(self) -> None:
        self._blocks: list[Element] = []
        self._runs: list[_Run] = []
        self._anchors: list[str] = []
        self._follows_break = False
        self._follows_space = True
        self._half_space_at = 0  # how many runs the line had

    def add_text(self, text: str, look: Look) -> None:
        keeps_lines = look.white_space in _KEEPS_LINES
        if self._follows_space and not keeps_lines and not text.strip(" \t\r\n"):
            return  # only for speed: much of a post's text is the line breaks between its tags
        if text.count("\xa0") > _DELIBERATE_HARD_SPACES:
            text = _HARD_SPACE_BETWEEN_WORDS.sub(" ", text)
        if not keeps_lines:
            self._add_run(_SPACES.sub(" ", text) if _is_loosely_spaced(text) else text, look)
            return
        for index, line in enumerate(text.replace("\r", "").split("\n")):
            if index:
                self.add_break()
            line = _SPACES.sub(" ", line) if look.white_space == "pre-line" else line.replace("\t", "    ")
            self._add_run(re.sub(" {2,}", lambda spaces: "\xa0" * len(spaces[0]), line), look)

    def add_picture(self, picture: Element, look: Look) -> None:
        self._runs.append((picture, look))
        self._follows_space = False

    def add_anchor(self, name: str) -> None:
        self._anchors.append(name)

    def add_break(self) -> None:
        self._end_line()
        self._follows_break = True

    def keep_apart(self, gap: str, look: Look) -> None:
        """Adds a space or a line break, unless the line has one there already."""
        if gap == LINE_BREAK and self._runs:
            self.add_break()
        elif gap == HALF_SPACE and self._half_space_at != len(self._runs):
            self._half_space_at = len(self._runs)
        else:
            self._add_run(" ", look)

    def add_blocks(self, blocks: list[Element]) -> None:
        self.end_paragraph()
        self._blocks += blocks

    def end_paragraph(self) -> None:
        if self._runs:
            self._end_line()
        self._follows_break = False

    def finish(self) -> list[Element]:
        self.end_paragraph()
        return self._blocks

    def _add_run(self, text: str, look: Look) -> None:
        if self._follows_space:
            text = text.removeprefix(" ")
        if text:
            # Editors keep an empty line open with an invisible character, so its run counts, though empty.
            visible = text.replace("\u200b", "").replace("\ufeff", "")
            self._runs.append((visible, look))
            self._follows_space = text[-1] == " "

    def _end_line(self) -> None:
        runs, self._runs, self._follows_space = _trimmed(self._runs), [], True
        self._half_space_at = 0
        if not runs:
            self._blocks.append(make("p", role=Role.GAP if self._follows_break else Role.BLANK))
            return
        block = self._block_for(runs[-1][1])
        if self._anchors:
            block.extend(make("a", id=name) for name in dict.fromkeys(self._anchors))
            self._anchors = []
        _write(runs, block)

    def _block_for(self, look: Look) -> Element:
        if self._follows_break and role_of(previous := self._blocks[-1]) is None:
            etree.SubElement(previous, "br")
            return previous
        block = etree.Element(look.line_tag)
        if look.align:
            block.set(ALIGN, look.align)
        if look.indent and look.line_tag == "p":
            block.set("style", f"padding-left:{look.indent}px")
        if self._anchors:
            block.set("id", self._anchors.pop(0))
        self._blocks.append(block)
        return block


def _is_loosely_spaced(text: str) -> bool:
    return "  " in text or "\n" in text or "\t" in text or "\r" in text


def _trimmed(runs: list[_Run]) -> list[_Run]:
    """Space at the end of a line shows nothing. At its start it is an indent, and needs no format."""
    runs = [run for run in runs if run[0] != ""]
    while runs and isinstance(text := runs[-1][0], str):
        look = runs.pop()[1]
        if text := text.rstrip(BLANKS):
            runs.append((text, look))
            break
    if runs and isinstance(first := runs[0][0], str) and not first.strip(BLANKS):
        runs[0] = (first, Look())
    return runs


def _write(runs: list[_Run], block: Element) -> None:
    """Neighbouring runs share the elements that they have in common."""
    if len(runs) == 1 and isinstance(text := runs[0][0], str) and not _wrappers(runs[0][1]):
        append_text(block, text)  # only for speed: most lines are plain
        return
    opened: tuple[_Wrapper, ...] = ()
    parents = [block]
    for wrappers, alike in groupby(runs, lambda run: _wrappers(run[1])):
        shared = 0
        while shared < min(len(opened), len(wrappers)) and opened[shared] == wrappers[shared]:
            shared += 1
        del parents[shared + 1 :]
        for tag, attributes in wrappers[shared:]:
            parents.append(etree.SubElement(parents[-1], tag, dict(attributes)))
        opened = wrappers
        _append(parents[-1], [content for content, _ in alike])


def _append(parent: Element, contents: list[str | Element]) -> None:
    texts: list[str] = []
    for content in contents:
        if isinstance(content, str):
            texts.append(content)
        else:
            append_text(parent, "".join(texts))
            texts.clear()
            parent.append(content)
    append_text(parent, "".join(texts))


@lru_cache(maxsize=4096)
def _wrappers(look: Look) -> tuple[_Wrapper, ...]:
    """The elements that give a look, outermost first."""
    wrappers: list[_Wrapper] = [("a", look.link)] if look.link else []
    has_own_size = look.line_tag != "p" or not look.formats.isdisjoint(("sub", "sup", "code"))
    if not (has_own_size or _ORDINARY_SIZES[0] <= look.size <= _ORDINARY_SIZES[1]):
        # Not `em`, which a theme's fluid typography can shrink below the text around it.
        wrappers.append(("span", (("style", f"font-size:{look.size / NORMAL_SIZE:.0%}"),)))
    if "code" in look.formats and look.highlight and is_grey(look.highlight):
        look = look._replace(highlight="")  # another site's way of showing code
    if (colour := look.shown_colour()) or look.highlight:
        style = f"background-color:{look.highlight or 'transparent'}" + (f";color:{colour}" if colour else "")
        wrappers.append(("mark", (("style", style),)))
    formats = look.formats - {"u"} if look.link else look.formats
    return (*wrappers, *((tag, ()) for tag in _NESTING if tag in formats))
