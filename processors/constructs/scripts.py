"""Scripts and handlers go. A note names each that may have shown something."""

import re

from processors.constructs.script_buttons import remove_script_buttons
from processors.document import Document
from processors.dom.query import Element, excerpt, select, text_of
from processors.dom.tree import reduce_to_text
from processors.notes import NoteKind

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


def remove_scripts(document: Document) -> None:
    root = document.root
    handled = select(root, "descendant::*/@*[starts-with(name(), 'on')]/..")
    remove_script_buttons(document, handled)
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
