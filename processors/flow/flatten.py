"""Flattens any HTML into the few shapes that blocks have.

Afterwards a container holds only paragraphs, headings, lists, quotes, folds, rules, code, and the figures
and `div`s that a role names. Their text holds only `a`, `span`, `mark`, the plain formats, `img` and `br`.
"""

from urllib.parse import unquote

from processors.document import Document
from processors.dom.query import HEADINGS, Element, role_of
from processors.dom.tree import make, remove
from processors.flow.as_lines import fill_with_lines, trimmed
from processors.flow.boxes import background_colour, box_style, boxed, may_be_box
from processors.flow.lines import Lines, gaps_around, keep_row_on_one_line, runs_on
from processors.flow.lists import LIST_TAGS, convert_list, gather_stray_items
from processors.flow.look import BLOCK_TAGS, Look, look_inside
from processors.flow.tables import convert_table
from processors.marks import ALIGN, FLUSH_RIGHT, Role

FOLD_LABEL = "더보기"
_FINISHED = frozenset((Role.CODE, Role.CARD, Role.ORIGINAL, Role.FRAME, Role.FILE, Role.GIST, Role.CONTENTS))
_CAPTIONED = frozenset((Role.IMAGE, Role.GALLERY, Role.EMBED, Role.PLAYER))


def flatten(document: Document) -> None:
    gather_stray_items(document.root)
    blocks = _Flattener(document).blocks_in(document.root, look_inside(document.root, Look()))
    document.root = make("body")
    document.root.extend(blocks)


class _Flattener:
    def __init__(self, document: Document) -> None:
        self._note = document.note
        hrefs = (link.get("href", "") for link in document.root.iter("a"))
        self._link_targets = {unquote(href.partition("#")[2]) for href in hrefs}

    def blocks_in(self, node: Element, look: Look) -> list[Element]:
        lines = Lines()
        self._read_content(node, look, lines)
        return lines.finish()

    def _read_content(self, node: Element, look: Look, lines: Lines) -> None:
        if anchor := self._anchor(node):
            lines.add_anchor(anchor)
        if text := node.text:
            lines.add_text(text, look)
        if "flex" in (css := node.get("style", "")):
            keep_row_on_one_line(node)
        for child in list(node):
            tail = child.tail
            self._read(child, look, css, lines)
            if tail:
                lines.add_text(tail, look)

    def _read(self, node: Element, outer: Look, parent_css: str, lines: Lines) -> None:
        tag = node.tag
        if tag == "br":
            lines.add_break()
        elif tag == "img":
            node.tail = None
            lines.add_picture(node, outer)
        elif tag not in BLOCK_TAGS or runs_on(node):
            before, after = gaps_around(str(tag), node.get("style", ""), parent_css)
            if before:
                lines.keep_apart(before, outer)
            self._read_content(node, look_inside(node, outer), lines)
            if after:
                lines.keep_apart(after, outer)
        elif (blocks := self._convert(node, look := look_inside(node, outer))) is not None:
            lines.add_blocks(blocks)
            if tag in ("table", *LIST_TAGS) and (anchor := self._anchor(node)):
                lines.add_anchor(anchor)
        else:
            lines.end_paragraph()
            self._read_content(node, look, lines)
            lines.end_paragraph()

    def _convert(self, node: Element, look: Look) -> list[Element] | None:
        """The blocks that an element stands for, or None if it only holds lines of its container."""
        role, tag = role_of(node), node.tag
        if role in _FINISHED or role in _CAPTIONED:
            node.tail = None
            if role is Role.FRAME and look.align:
                node.set(ALIGN, look.align)
            return [self._with_captions(node, look) if role in _CAPTIONED else node]
        if may_be_box(node) and (
            style := box_style(node, background_colour(node, look.backdrop), look.backdrop)
        ):
            content = self._quote if tag == "blockquote" else self.blocks_in
            return boxed(node, style, look._replace(highlight=""), content)
        if tag in LIST_TAGS:
            return convert_list(node, look, self.blocks_in)
        if tag == "table":
            return convert_table(node, look, self.blocks_in, self._note)
        if tag == "blockquote":
            return self._quote(node, look)
        if tag == "details":
            return [self._fold(node, look)]
        return [make("hr")] if tag == "hr" else None

    def _quote(self, node: Element, look: Look) -> list[Element]:
        blocks = trimmed(self.blocks_in(node, look))
        return [make("blockquote", *blocks)] if blocks else []

    def _fold(self, node: Element, look: Look) -> Element:
        summary = make("summary")
        if (label := node.find("summary")) is not None:
            remove(label)
            fill_with_lines(summary, self.blocks_in(label, look))
        if not (summary.text or len(summary)):
            summary.text = FOLD_LABEL
        details = make("details", summary, *trimmed(self.blocks_in(node, look)))
        if node.get("open") is not None:
            details.set("open", "")
        return details

    def _with_captions(self, figure: Element, look: Look) -> Element:
        if role_of(figure) is Role.IMAGE and look.align and not figure.get(ALIGN):
            figure.set(ALIGN, FLUSH_RIGHT if look.align == "right" else look.align)
        for caption in [*figure.findall("figure/figcaption"), *figure.findall("figcaption")]:
            blocks = trimmed(self.blocks_in(caption, Look(backdrop=look.backdrop)))
            if blocks:
                fill_with_lines(filled := make("figcaption"), blocks)
                caption.addprevious(filled)
            remove(caption)
        return figure

    def _anchor(self, node: Element) -> str:
        """Editors give ids to everything. One is kept if it is a heading's, or a link needs it."""
        if node.tag == "a":
            # A link with an address keeps its id itself.
            return node.get("name") or ("" if node.get("href") else node.get("id", ""))
        name = node.get("id")
        return name if name and (node.tag in HEADINGS or name in self._link_targets) else ""
