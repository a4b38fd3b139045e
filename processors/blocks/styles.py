"""A block's look is stated twice, as its `style` setting and as CSS. The editor checks that they agree."""

from collections.abc import Mapping
from typing import Any

from processors.blocks.markup import block, class_names, tag
from processors.dom.css import SIDES

# Each CSS property's place in the setting, in the order in which the editor writes them.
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
