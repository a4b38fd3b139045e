"""Scripts and handlers go. A note names each that may have shown something."""

import re

from processors.document import Document
from processors.dom.query import HEADINGS, Element, excerpt, has_picture, is_in, select, still_within, text_of
from processors.dom.tree import make, move_content, reduce_to_text, replace
from processors.notes import NoteKind

BUTTON_REMOVED = NoteKind(
    "ButtonRemoved", 'The button "{label}" worked only with a script, so it was removed.', needs_review=False
)

_GOES_TO = re.compile(
    r"""(?:location(?:\.href)?\s*=|(?:window\.open|location\.(?:assign|replace))\()\s*"""
    r"""['"]((?:https?://|tel:|mailto:|[/#])[^'"]+)['"](?!\s*\+)"""
)
_DOES_NOTHING = re.compile(r"javascript:\s*(?:void\W*0\W*)?;?")
_LOOKS_LIKE_A_BUTTON = re.compile(r"(?<![a-z])(?:btn|button)")
_COMMAND = re.compile(
    r"(?:(?:복사|인쇄|프린트|공유|초기화|새로 ?고침)(?:하기)?|위로(?: 가기)?|닫기|[접열]기|펼치기"
    r"|^\W*(?:copy(?: \w+)?|print|share|close|reset|(?:back to )?top))\W*$",
    re.I,
)
_HEADS_CONTENT = re.compile(r"accordion|collaps|faq|question|quiz|option|choice|(?<![a-z])tab(?!le)", re.I)
_CANNOT_HOLD_A_LINK = ("img", "table", "thead", "tbody", "tr", "ul", "ol")
_LONGEST_LABEL = 20

SCRIPT_REMOVED = NoteKind(
    "ScriptRemoved", "A script was removed: {script}. Check whether the post showed something with it."
)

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


def _remove_script_buttons(document: Document, handled: list[Element]) -> None:
    """`handled` are the elements that have a handler."""
    root = document.root
    script_links = [link for link in root.iter("a") if link.get("href", "").startswith("javascript:")]
    candidates = [*root.iter("button"), *handled, *script_links]
    for node in dict.fromkeys(candidates):
        _link_if_it_goes_somewhere(node)
    if next(root.iter("script"), None) is not None:  # which may listen to any element
        candidates += filter(_looks_like_a_button, root.iter("a", "span", "div"))
    for button in still_within(root, filter(_is_dead, dict.fromkeys(candidates))):
        if label := text_of(button):
            document.note(BUTTON_REMOVED(label=label))
        reduce_to_text(button, " ")
    for link in script_links:
        if _DOES_NOTHING.fullmatch(link.get("href", "")):
            del link.attrib["href"]


def _action(node: Element) -> str:
    address = node.get("href", "")
    return node.get("onclick", "") + (address if address.startswith("javascript:") else "")


def _link_if_it_goes_somewhere(node: Element) -> None:
    if node.tag in _CANNOT_HOLD_A_LINK or not (target := _GOES_TO.search(_action(node))):
        return
    node.attrib.pop("onclick", "")
    if node.tag == "input":
        replace(node, make("a", node.get("value") or target[1], href=target[1]))
    elif node.tag != "a":
        node.append(move_content(node, make("a", href=target[1])))
    elif not node.get("href", "").startswith("http"):
        node.set("href", target[1])


def _looks_like_a_button(node: Element) -> bool:
    return node.tag == "button" or bool(_LOOKS_LIKE_A_BUTTON.search(_names(node)))


def _names(node: Element) -> str:
    return f"{node.get('class', '')} {node.get('role', '')}"


def _is_dead(node: Element) -> bool:
    """What is not plainly a working button must say a command, such as "Copy", outside any sentence."""
    label = text_of(node)
    if len(label) > _LONGEST_LABEL or _is_content(node, label):
        return False
    links = (link.get("href", "") for link in (*node.iterancestors("a"), *node.iter("a")))
    if not all(link in ("", "#", "#none") or link.startswith("javascript:") for link in links):
        return False
    if _looks_like_a_button(node) and _action(node):
        return True
    return (node.tag == "button" or bool(_COMMAND.search(label))) and not _is_in_a_sentence(node)


def _is_in_a_sentence(node: Element) -> bool:
    goes_on = bool(re.match(r"\s*\w|[.,]", node.tail or ""))
    before = node.xpath("string(preceding-sibling::node()[1]/self::text())")
    return goes_on and (node.tag != "button" or bool(before.strip()))


def _is_content(node: Element, label: str) -> bool:
    """A question, a choice, a tab's name, a figure, or a code that the button copied."""
    return bool(
        label.endswith("?")
        or re.search(r"\d\d", label)
        or (label and f"'{label}'" in _action(node))
        or has_picture(node)
        or select(node, ".//iframe | .//video | .//audio | .//pre")
        or not {"aria-controls", "popovertarget", "commandfor"}.isdisjoint(node.keys())
        or _HEADS_CONTENT.search(f"{_names(node)} {_action(node)} {node.xpath('string(../@class)')}")
        or is_in(node, "summary", *HEADINGS)
    )


def remove_scripts(document: Document) -> None:
    root = document.root
    handled = select(root, "descendant::*/@*[starts-with(name(), 'on')]/..")
    _remove_script_buttons(document, handled)
    for node in handled:
        for name, handler in node.items():
            if name.startswith("on") and not _IDLE_HANDLER.fullmatch(handler):
                document.note(SCRIPT_REMOVED(script=excerpt(handler)))
    for script in list(root.iter("script")):
        if _may_have_shown_something(script):
            document.note(SCRIPT_REMOVED(script=excerpt(script.get("src") or text_of(script), 100)))
        reduce_to_text(script)


def _may_have_shown_something(script: Element) -> bool:
    if source := script.get("src"):
        return not _ACCOUNTED_FOR.search(source)
    code = text_of(script)
    is_data = script.get("type", "").strip().lower() in _DATA_TYPES
    return bool(code) and not is_data and not _SETS_ONE_OF_THOSE_UP.fullmatch(code)
