"""The text that a style sheet's `content` puts before or after an element, such as "STEP 2"."""

import re
from collections import Counter

import tinycss2

from processors.dom.css import declarations
from processors.dom.query import Element

_COUNTER = re.compile(r"([a-z_][\w-]*)(?:\s+(-?\d{1,6}))?")


class Counters:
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


def generated_text(node: Element, style: str, counters: Counters) -> str:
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
