"""Removes what a WordPress post cannot hold, and says so."""

import re

from processors.constructs.hidden import HIDDEN_REMOVED
from processors.document import Document
from processors.dom.query import Element, excerpt, is_within, select, text_of
from processors.dom.tree import make, move_content, reduce_to_text, replace
from processors.notes import NoteKind

SCRIPT_REMOVED = NoteKind(
    "ScriptRemoved", "A script was removed: {script}. Check whether the post showed something with it."
)
STYLES_REMOVED = NoteKind(
    "StyleSheetRemoved", "The post's own style sheet was removed, so parts of it may look plainer."
)
ELEMENT_REMOVED = NoteKind("ElementRemoved", "A <{tag}> element cannot be kept in a post and was removed.")

_NEVER_SHOWN = ("meta", "link", "base", "title", "noscript", "noembed", "noframes", "template", "xml")
_UNSUPPORTED = ("svg", "canvas", "applet", "select", "input", "map", "frame")
_GOES_TO = re.compile(r"""(?:location(?:\.href)?\s*=|window\.open\()\s*['"](https?://[^'"]+)""")
# Doing nothing, or opening Tistory's own picture viewer.
_IDLE_HANDLER = re.compile(r"(?:return false|open_img\([^)]*\)|[\s;])*")
# What the players' own embed codes load; the player has been dealt with.
_PLAYER_SCRIPT = re.compile(
    r"platform\.(?:twitter|x)\.com/widgets|instagram\.com/.*embeds?\.js|tiktok\.com/embed|roughmap"
    r"|player\.vimeo\.com/api|embed\.reddit\.com|embed\.bsky\.app"
)


def remove_leftovers(document: Document) -> None:
    root = document.root
    for node in select(root, "descendant::*/@*[starts-with(name(), 'on')]/.."):
        _replace_handlers(document, node)
    for node in list(root.iter("script", "style", *_NEVER_SHOWN, *_UNSUPPORTED)):
        if node.tag == "input" and node.get("type") in ("checkbox", "radio"):
            reduce_to_text(node, "☐ " if node.get("checked") is None else "☑ ")
        elif is_within(node, root):
            _note_removal(document, node)
            reduce_to_text(node)


def _replace_handlers(document: Document, node: Element) -> None:
    """A button that only goes somewhere is a link."""
    if node.tag == "img" or not (target := _GOES_TO.search(node.get("onclick", ""))):
        for name, handler in node.items():
            if name.startswith("on") and not _IDLE_HANDLER.fullmatch(handler):
                document.note(SCRIPT_REMOVED(script=excerpt(handler)))
    elif node.tag == "input":
        replace(node, make("a", node.get("value") or target[1], href=target[1]))
    elif node.tag != "a":
        node.append(move_content(node, make("a", href=target[1])))
    elif not node.get("href", "").startswith("http"):
        node.set("href", target[1])


def _note_removal(document: Document, node: Element) -> None:
    if node.tag == "script":
        script = node.get("src") or text_of(node)
        if script and not _PLAYER_SCRIPT.search(script):
            document.note(SCRIPT_REMOVED(script=excerpt(script, 100)))
    elif node.tag == "style":
        document.note(STYLES_REMOVED())
    elif node.tag in _UNSUPPORTED:
        if node.get("type") != "hidden":
            document.note(ELEMENT_REMOVED(tag=node.tag))
    elif text := text_of(node):
        document.note(HIDDEN_REMOVED(text=excerpt(text)))
