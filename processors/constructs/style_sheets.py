"""A post's own style sheets are written into the `style` of its elements, where every later step looks."""

import re
import unicodedata
from collections import Counter

import tinycss2

from processors.characters import xml_safe
from processors.document import Document
from processors.dom.colours import hex_colour, is_pale
from processors.dom.css import declarations, hiding_properties
from processors.dom.query import Element, has_content, select
from processors.dom.tree import append_text, reduce_to_text
from processors.notes import NoteKind

_COUNTER = re.compile(r"([a-z_][\w-]*)(?:\s+(-?\d{1,6}))?")

STYLES_REMOVED = NoteKind(
    "StyleSheetRemoved",
    "The post had its own style sheet. Its colours, sizes and boxes were kept where blocks allow, "
    "but not its layout and effects, so parts may look plainer.",
)

_BODY_CLASSES = "contents_style tt_article_useless_p_margin"  # of the element that holds a post in every skin
_NOT_IN_FORCE = "ancestor::noscript | ancestor::template"
_HOLDS_NO_PROSE = (
    "self::ul | self::ol | self::table | self::tr | ancestor-or-self::pre | ancestor-or-self::code"
)
_WITHIN_A_LINE = ("span", "a", "b", "strong", "i", "em", "u", "s", "del", "mark", "small", "time", "label")
_SAYS_NO = frozenset("✕✖✗✘❌❎🚫⛔⚠")  # as a bullet, it turns the item's meaning round
_MAY_BE_ONLY_A_LABEL = (*_WITHIN_A_LINE, "div", "td")
# Pasted pages load Tailwind instead of a sheet. These are its classes that bear on what the text says.
_TAILWIND = """
    .flex, .inline-flex { display: flex } .flex-col { flex-direction: column }
    .grid { display: grid } .block { display: block }
    .mr-1, .mr-2, .mr-3, .mr-4 { margin-right: 4px } .ml-1, .ml-2, .ml-3, .ml-4 { margin-left: 4px }
    span.px-2, span.px-3, span.px-4 { padding: 0 4px }
    .hidden:not([class*=":"]), .sr-only { display: none }
    .line-through { text-decoration: line-through } .font-bold, .font-semibold { font-weight: bold }
"""


class _Counters:
    """Must be shown the styles in the order of the page. A counter nested in itself is not told apart."""

    def __init__(self) -> None:
        self.values: Counter[str] = Counter()

    def advance(self, style: str) -> None:
        if "counter-" not in style:
            return
        properties = declarations(style)
        for name, start in _COUNTER.findall(properties.get("counter-reset", "")):
            self.values[name] = int(start or 0)
        for name, step in _COUNTER.findall(properties.get("counter-increment", "")):
            self.values[name] += int(step or 1)


def _generated_text(node: Element, style: str, counters: _Counters) -> str:
    content = next((part for part in style.split(";") if part.startswith("content:")), "")
    if "counter" in content and node.xpath("ancestor-or-self::li[1]/parent::ol"):
        return ""  # the list will number itself
    text = ""
    for part in tinycss2.parse_component_value_list(content):
        if part.type == "string":
            text += part.value
        elif part.type == "function":
            name = next((each.lower_value for each in part.arguments if each.type == "ident"), "")
            if part.lower_name == "counter":
                text += str(counters.values[name])
            elif part.lower_name == "attr":
                text += dict(node.items()).get(name, "")
    return text


def apply_style_sheets(document: Document) -> None:
    root = document.root
    sheets = [sheet for sheet in root.iter("style") if not select(sheet, _NOT_IN_FORCE)]
    loaded = (node.get("src") or node.get("href", "") for node in root.iter("script", "link"))
    library = _TAILWIND if any("tailwind" in address for address in loaded) else ""
    if not sheets and not library:
        return
    # Few posts have a style sheet, and the libraries take time to load.
    from processors.dom.cascade import cascade, read_rules

    rules = [rule for sheet in sheets for rule in read_rules(sheet.text or "", sheet.get("media", ""))]
    rules += read_rules(library, "")
    root.set("class", _BODY_CLASSES)
    counters = _Counters()
    styled = list(cascade(root.getroottree().getroot(), rules))
    for node, style, generated, _ in styled:
        node.set("style", xml_safe(_inherited_from_page(style) if node is root else style))
        counters.advance(style)
        for side, look in generated.items():
            if side in ("before", "after") and not hiding_properties(declarations(look)):
                counters.advance(look)
                _add_label(node, side, xml_safe(_generated_text(node, look, counters)), look)
    for sheet in sheets:
        reduce_to_text(sheet)
    _hide_repeats(root, [each.node for each in styled if each.is_for_other_screens])
    if rules:
        document.note(STYLES_REMOVED())


def _inherited_from_page(style: str) -> str:
    """The theme decides how the page looks, but a dark design's boxes need its pale text."""
    colour = hex_colour(declarations(style).get("color", ""))
    return f"color:{colour}" if colour and is_pale(colour) else ""


def _hide_repeats(root: Element, for_other_screens: list[Element]) -> None:
    """A table may be there a second time, as cards for a phone. No reader saw both."""
    parts = set(for_other_screens)
    outermost = {
        part: _contents(part) for part in for_other_screens if parts.isdisjoint(part.iterancestors())
    }
    elsewhere = _contents(root) if parts else Counter()
    for contents in outermost.values():
        elsewhere.subtract(contents)
    for part, contents in outermost.items():
        if contents and all(elsewhere[each] > 0 for each in contents):
            part.set("style", "display:none")


def _contents(node: Element) -> Counter[str]:
    """Its words and addresses."""
    words = re.findall(r"\w+", " ".join(node.xpath("descendant::text()[not(parent::script)]")))
    return Counter([*words, *node.xpath("descendant-or-self::*/@src | descendant-or-self::*/@href")])


def _add_label(node: Element, side: str, text: str, look: str) -> None:
    """Such as `Q.` or an emoji. Punctuation is ornament, as a list's own bullet is, unless within a line."""
    kinds, style = {unicodedata.category(each) for each in text}, declarations(look)
    is_bullet = node.tag == "li" and _SAYS_NO.isdisjoint(text)
    if any(map(str.isalnum, text)) or ("So" in kinds and not is_bullet):
        text = f"{text} " if side == "before" else f" {text}"
    elif node.tag not in _WITHIN_A_LINE or "Co" in kinds or "position" in style:
        return  # `Co` is a picture in an icon font
    elif "content" in style and style.get("display") == "block":
        text = " "  # an underline or a rule, which parts the words around it
    if (node.tag in _MAY_BE_ONLY_A_LABEL or has_content(node)) and not select(node, _HOLDS_NO_PROSE):
        if side == "before":
            node.text = text + (node.text or "")
        else:
            append_text(node, text)
