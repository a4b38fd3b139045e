"""A floated picture shares a group with the text beside it, or themes push it to the window's edge."""

from itertools import takewhile

from processors.document import Document
from processors.dom.query import LISTS, Element
from processors.dom.tree import make
from processors.marks import ALIGN, Role


def contain_floats(document: Document) -> None:
    for figure in document.root.findall("figure"):
        if _is_floated(figure) and figure.getparent() is document.root:
            beside = list(takewhile(_flows_around, figure.itersiblings()))
            figure.addprevious(group := make("div", role=Role.GROUP))
            group.extend([figure, *beside])


def _is_floated(block: Element) -> bool:
    return block.tag == "figure" and block.get(ALIGN) in ("left", "right")


def _flows_around(block: Element) -> bool:
    return block.tag in ("p", *LISTS) or _is_floated(block)
