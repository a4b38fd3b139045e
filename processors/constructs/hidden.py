"""What no reader could see stays out, with a note."""

from processors.document import Document
from processors.dom.css import style_of
from processors.dom.query import excerpt, is_within, select, text_of
from processors.dom.tree import reduce_to_text
from processors.notes import NoteKind

HIDDEN_REMOVED = NoteKind(
    "HiddenContentRemoved", "Content that was hidden from readers was removed: {text}", needs_review=False
)


def remove_hidden(document: Document) -> None:
    root = document.root
    styled = "descendant::*/@style[contains(., 'none') or contains(., 'NONE')]/.."
    for node in select(root, f"descendant::*/@hidden/.. | {styled}"):
        is_hidden = node.get("hidden") is not None or style_of(node).get("display") == "none"
        if is_hidden and node.tag not in ("script", "style") and is_within(node, root):
            if what := text_of(node) or " ".join(node.xpath("descendant-or-self::*/@src")):
                document.note(HIDDEN_REMOVED(text=excerpt(what)))
            reduce_to_text(node)
