"""Scripts go, and so do the buttons that only ran one. A note names each that may have shown something."""

import re

from processors.document import Document
from processors.dom.query import HEADINGS, Element, excerpt, has_picture, select, still_within, text_of
from processors.dom.tree import make, move_content, reduce_to_text, replace
from processors.notes import NoteKind

SCRIPT_REMOVED = NoteKind(
    "ScriptRemoved", "A script was removed: {script}. Check whether the post showed something with it."
)
BUTTON_REMOVED = NoteKind(
    "ButtonRemoved", 'The button "{label}" worked only with a script, so it was removed.', needs_review=False
)

_GOES_TO = re.compile(r"""(?:location(?:\.href)?\s*=|window\.open\()\s*['"](https?://[^'"]+)""")
# Doing nothing, or opening Tistory's own picture viewer.
_IDLE_HANDLER = re.compile(r"(?:return false|open_img\([^)]*\)|[\s;])*")
_DATA_TYPES = ("application/ld+json", "importmap", "speculationrules", "text/x-mathjax-config")
# Players, diagrams, formulas, code and tables of contents have steps of their own. Counters show nothing.
_ACCOUNTED_FOR = re.compile(
    r"platform\.(?:twitter|x)\.com/widgets|instagram\.com/.*embeds?\.js|tiktok\.com/embed|roughmap"
    r"|player\.vimeo\.com/api|embed\.reddit\.com|embed\.bsky\.app"
    r"|mermaid|mathjax|katex|highlight(?:\.min|\.pack|js)?[./@-]|/prism|prettify|jquery\.toc|tocbot"
    r"|polyfill|google-analytics\.com|googletagmanager\.com|wcs\.naver\.",
    re.I,
)
_SETS_ONE_OF_THOSE_UP = re.compile(
    r"(?:import mermaid|(?:window\.)?MathJax\b|mermaid\.init|hljs\.|tocbot\.|new daum\.roughmap"
    r"|window\.dataLayer).{0,600}"
)
_LOOKS_LIKE_A_BUTTON = re.compile(r"(?<![a-z])(?:btn|button)")
_HEADS_CONTENT = re.compile(r"accordion|collaps|faq|question|quiz|option|choice|(?<![a-z])tab(?!le)", re.I)
_LONGEST_LABEL = 20


def remove_scripts(document: Document) -> None:
    root = document.root
    handled = select(root, "descendant::*/@*[starts-with(name(), 'on')]/..")
    for node in handled:
        _link_if_it_goes_somewhere(node)
    for button in still_within(
        root, filter(_is_dead_button, dict.fromkeys([*root.iter("button"), *handled]))
    ):
        if label := text_of(button):
            document.note(BUTTON_REMOVED(label=label))
        reduce_to_text(button, " ")
    for node in handled:
        for name, handler in node.items():
            if name.startswith("on") and not _IDLE_HANDLER.fullmatch(handler):
                document.note(SCRIPT_REMOVED(script=excerpt(handler)))
    for script in list(root.iter("script")):
        if _may_have_shown_something(script):
            document.note(SCRIPT_REMOVED(script=excerpt(script.get("src") or text_of(script), 100)))
        reduce_to_text(script)


def _link_if_it_goes_somewhere(node: Element) -> None:
    if node.tag == "img" or not (target := _GOES_TO.search(node.get("onclick", ""))):
        return
    del node.attrib["onclick"]
    if node.tag == "input":
        replace(node, make("a", node.get("value") or target[1], href=target[1]))
    elif node.tag != "a":
        node.append(move_content(node, make("a", href=target[1])))
    elif not node.get("href", "").startswith("http"):
        node.set("href", target[1])


def _is_dead_button(node: Element) -> bool:
    """Its label is a command, such as "Copy". A question, a choice or a tab's name is part of the text."""
    names = f"{node.get('class', '')} {node.get('role', '')}"
    if node.tag != "button" and not (node.get("onclick") and _LOOKS_LIKE_A_BUTTON.search(names)):
        return False
    label = text_of(node)
    is_content = (
        len(label) > _LONGEST_LABEL
        or label.endswith("?")
        or has_picture(node)
        or node.get("aria-controls")
        or _HEADS_CONTENT.search(f"{names} {node.get('onclick', '')} {node.xpath('string(../@class)')}")
        or next(node.iterancestors("summary", *HEADINGS), None) is not None
    )
    links = (link.get("href", "") for link in (*node.iterancestors("a"), *node.iter("a")))
    return not is_content and all(link in ("", "#") or link.startswith("javascript:") for link in links)


def _may_have_shown_something(script: Element) -> bool:
    if source := script.get("src"):
        return not _ACCOUNTED_FOR.search(source)
    code = text_of(script)
    is_data = script.get("type", "").strip().lower() in _DATA_TYPES
    return bool(code) and not is_data and not _SETS_ONE_OF_THOSE_UP.fullmatch(code)
