"""A link that is dressed as a button, and stands alone in its paragraph, becomes one."""

from __future__ import annotations

from processors.document import Document
from processors.dom.colours import background_of, is_dark
from processors.dom.css import style_of
from processors.dom.tree import Element, raw_text, unwrap_all
from processors.marks import ROLE


def form_buttons(document: Document) -> None:
    for link in [link for link in document.root.iter("a") if link.get(ROLE) == "button-link"]:
        paragraph, face = link.getparent(), link.find(".//mark")
        if paragraph is None or face is None or not _fills(face, paragraph) or link.get("id"):
            continue
        link.set("style", _colours(face))
        unwrap_all(link, [face])
        paragraph.tag = "div"
        paragraph.set(ROLE, "button")


def _fills(face: Element, paragraph: Element) -> bool:
    is_alone = paragraph.tag == "p" and len(paragraph) == 1 and not paragraph.get("id")
    is_filled = bool(background_of(style_of(face)))
    return is_alone and is_filled and raw_text(face).strip() == raw_text(paragraph).strip()


def _colours(face: Element) -> str:
    """A theme's button text suits only the theme's button colour."""
    background = background_of(style_of(face))
    text = style_of(face).get("color") or ("#ffffff" if is_dark(background) else "#000000")
    return f"color:{text};background-color:{background}"
