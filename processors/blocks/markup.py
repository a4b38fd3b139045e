"""The syntax of blocks: their comments, their styles, and the tags between them."""

import json
import re
from collections.abc import Mapping
from typing import Any

from processors.blocks import escaping
from processors.dom.css import SIDES

_VOID_TAGS = ("img", "hr")
_UNSAFE_IN_COMMENT = re.compile(r'\\[\\"]|--|[<>&\[\]\ud800-\udfff\ufffe\uffff]')
_SOMETHING_TO_SEE = re.compile(r"(?:^|>)\s*[^<\s]|<(?:img|iframe|audio|video)\b")
_COMPACT_JSON = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))
_JSON_STRING = re.compile(r'"((?:[^"\\]|\\.)*)"')

# A block's look is stated twice, as its `style` setting and as CSS, and the editor checks that they agree.
# This is each CSS property's place in the setting, in the order in which the editor writes them.
_PLACES: dict[str, tuple[str, ...]] = {
    **{f"border-{part}": ("border", part) for part in ("color", "style", "width", "radius")},
    **{f"border-left-{part}": ("border", "left", part) for part in ("color", "style", "width")},
    "color": ("color", "text"),
    "background-color": ("color", "background"),
    **{f"{gap}-{side}": ("spacing", gap, side) for gap in ("margin", "padding") for side in SIDES},
    "font-size": ("typography", "fontSize"),
    "font-weight": ("typography", "fontWeight"),
    "line-height": ("typography", "lineHeight"),
    "text-align": ("typography", "textAlign"),
}
_CLASSES = {
    "border-color": "has-border-color",
    "color": "has-text-color",
    "background-color": "has-background",
}

PADDING = dict(zip((f"padding-{side}" for side in SIDES), ("12px", "16px") * 2, strict=True))

_OPENING = re.compile(
    r"<!--\s+wp:(?P<name>[a-z][a-z0-9_/-]*)\s+(?:(?P<settings>\{(?:(?!-->).)*\})\s+)?/?-->", re.S
)


def block(name: str, html: str, settings: Mapping[str, object] | None = None) -> str:
    """Settings that are None or empty are left out."""
    return f"{opening_comment(name, settings)}\n{html}\n<!-- /wp:{name} -->"


def wrapper_block(name: str, element: str, html: str, settings: Mapping[str, object] | None = None) -> str:
    """A block that is one element around `html`, with only the class that its name gives it."""
    return block(name, tag(element, html, {"class": f"wp-block-{name}"}), settings)


def opening_comment(name: str, settings: Mapping[str, object] | None) -> str:
    given = (
        {key: value for key, value in settings.items() if value not in (None, "", {})} if settings else None
    )
    return f"<!-- wp:{name} {_to_json(given)} -->" if given else f"<!-- wp:{name} -->"


def tag(name: str, content: str = "", attributes: Mapping[str, str | bool | None] | None = None) -> str:
    """An attribute that is True has no value, and one that is empty is left out, except `alt`."""
    written = ""
    for key, value in attributes.items() if attributes else ():
        if value is True:
            written += f" {key}"
        elif value or (key == "alt" and value is not None):
            written += f' {key}="{escaping.attribute(value or "")}"'
    return f"<{name}{written} />" if name in _VOID_TAGS else f"<{name}{written}>{content}</{name}>"


def shows_nothing(markup: str) -> bool:
    return not _SOMETHING_TO_SEE.search(markup)


def class_names(*names: object) -> str:
    """Joins those that are text, so that `condition and "name"` may be given."""
    return " ".join(name for name in names if name and isinstance(name, str))


def _to_json(settings: Mapping[str, object]) -> str:
    """As WordPress writes it: no string can end the comment or pass for markup."""
    text = _COMPACT_JSON.encode(settings)
    if not _UNSAFE_IN_COMMENT.search(text):
        return text
    return _JSON_STRING.sub(lambda string: f'"{_UNSAFE_IN_COMMENT.sub(_escape, string[1])}"', text)


def _escape(unsafe: re.Match[str]) -> str:
    return "".join(f"\\u{ord(character):04x}" for character in unsafe[0].removeprefix("\\"))


def with_metadata(markup: str, metadata: Mapping[str, object]) -> str:
    """`markup` is what `write_blocks` gave."""
    first = _OPENING.match(markup)
    if first is None:
        raise ValueError("the markup does not start with a block")
    settings = _settings(first) | {"metadata": dict(metadata)}
    return opening_comment(first["name"], settings) + markup[first.end() :]


def read_metadata(markup: str) -> dict[str, object]:
    for opening in _OPENING.finditer(markup) if '"metadata"' in markup else ():
        if (metadata := _settings(opening).get("metadata")) and isinstance(metadata, dict):
            return metadata
    return {}


def _settings(opening: re.Match[str]) -> dict[str, object]:
    try:
        return dict(json.loads(opening["settings"] or "{}"))
    except (ValueError, RecursionError):
        return {}


def styled_paragraph(html: str, css: Mapping[str, str], anchor: str = "") -> str:
    html = tag("p", html, {"id": anchor} | style_attributes(css))
    return block("paragraph", html, {"style": style_setting(css), "anchor": anchor})


def styled_group(html: str, css: Mapping[str, str], class_name: str = "") -> str:
    html = tag("div", html, style_attributes(css, "wp-block-group", class_name))
    return block("group", html, {"className": class_name, "style": style_setting(css)})


def style_setting(css: Mapping[str, str]) -> dict[str, Any]:
    setting: dict[str, Any] = {}
    for name, value in css.items():
        *path, key = _PLACES[name]
        branch = setting
        for step in path:
            branch = branch.setdefault(step, {})
        branch[key] = value
    return setting


def style_attributes(css: Mapping[str, str], *names: str) -> dict[str, str]:
    align = css.get("text-align")
    return {
        "class": class_names(*names, align and f"has-text-align-{align}", *map(_CLASSES.get, css)),
        "style": ";".join(f"{name}:{css[name]}" for name in _PLACES if name in css and name != "text-align"),
    }
