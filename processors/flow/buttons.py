"""A link that is dressed as a button, and stands alone in its paragraph, becomes one."""

from processors.document import Document
from processors.dom.colours import background_of, is_dark
from processors.dom.css import style_of
from processors.dom.query import Element, raw_text, with_role
from processors.dom.tree import set_role, unwrap_all
from processors.marks import Role


def form_buttons(document: Document) -> None:
    for link in with_role(document.root, "a", Role.BUTTON_LINK):
        paragraph, face = link.getparent(), link.find(".//mark")
        if paragraph is None or face is None or not _fills(face, paragraph) or link.get("id"):
            continue
        link.set("style", _colours(face))
        unwrap_all(link, [face])
        paragraph.tag = "div"
        set_role(paragraph, Role.BUTTON)


def _fills(face: Element, paragraph: Element) -> bool:
    is_alone = paragraph.tag == "p" and len(paragraph) == 1 and not paragraph.get("id")
    is_filled = bool(background_of(style_of(face)))
    return is_alone and is_filled and raw_text(face).strip() == raw_text(paragraph).strip()


def _colours(face: Element) -> str:
    """A theme's button text suits only the theme's button colour."""
    background = background_of(style_of(face))
    text = style_of(face).get("color") or ("#ffffff" if is_dark(background) else "#000000")
    return f"color:{text};background-color:{background}"
