"""The last step: a step that left what no block can hold fails here, before any of the post is sent."""

from processors.blocks.writer import WRITERS
from processors.document import Document
from processors.dom.query import LISTS, role_of
from processors.marks import Role

_HOLDERS = {
    *(*LISTS, "blockquote", "details", Role.FOOTNOTES, Role.CONTENTS),
    *(Role.BOX, Role.COLUMN, Role.COLUMNS, Role.GIST, Role.GROUP),
}


class ShapeError(Exception):
    """A fault in a processor, never in a post."""


def check_shape(document: Document) -> None:
    pending = [document.root]
    while pending:
        container = pending.pop()
        for node in container:
            kind = role_of(node) or str(node.tag)
            if kind not in WRITERS and (container.tag, kind) != ("details", "summary"):
                raise ShapeError(f"no block is written for {kind} in {container.tag!r}")
            if kind in _HOLDERS:
                pending.append(node)
        if text := "".join([container.text or "", *(node.tail or "" for node in container)]).strip():
            raise ShapeError(f"text stands between the blocks of {container.tag!r}: {text[:40]}")
