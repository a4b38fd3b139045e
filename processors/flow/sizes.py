"""Text sizes are relative to the theme's, and belong to the paragraph where all of it has the same."""

from collections import Counter

from processors.document import Document
from processors.dom.css import percent, style_of
from processors.dom.query import Element, raw_text, select
from processors.dom.tree import unwrap_all

_ENOUGH_TO_JUDGE = 200  # characters


def settle_sizes(document: Document) -> None:
    spans = [span for span in document.root.iter("span") if "font-size" in style_of(span)]
    if not spans:
        return
    body_size = _small_body_size(document.root, spans)
    unwrap_all(document.root, [span for span in spans if style_of(span)["font-size"] == body_size])
    for paragraph in select(document.root, "descendant::p[span][not(text()[normalize-space()])]"):
        styles = {
            child.get("style") if child.tag == "span" else None for child in paragraph if child.tag != "br"
        }
        if len(styles) == 1 and (style := styles.pop()):
            paragraph.set("style", ";".join(filter(None, (paragraph.get("style"), style))))
            unwrap_all(paragraph, paragraph.findall("span"))


def _small_body_size(root: Element, spans: list[Element]) -> str:
    """Small print that makes up most of a post was its editor's default, not the author's choice."""
    lengths: Counter[str] = Counter()
    for span in spans:
        lengths[style_of(span)["font-size"]] += len(raw_text(span))
    size, length = lengths.most_common(1)[0]
    prose = len(raw_text(root)) - sum(len(code.text or "") for code in root.iter("pre"))
    return size if length >= max(prose / 2, _ENOUGH_TO_JUDGE) and percent(size) < 100 else ""
