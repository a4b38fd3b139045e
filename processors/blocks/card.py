"""A bookmark's card, made of core blocks: its text beside a picture, an icon or a placeholder."""

from processors.blocks import escaping
from processors.blocks.inline import InlineWriter
from processors.blocks.markup import block, tag
from processors.blocks.styles import PADDING, styled_group, styled_paragraph
from processors.dom.query import Element, role_of
from processors.marks import Role

_FRAME = {"border-color": "#80808055", "border-style": "solid", "border-width": "1px", "border-radius": "8px"}
_NO_MARGIN = {"margin-top": "0", "margin-bottom": "0"}
# A theme's bold can be too light to tell in Hangul, so the title names its weight.
_TITLE = _NO_MARGIN | {"font-size": "18px", "font-weight": "700", "line-height": "1.4"}
_DESCRIPTION = _NO_MARGIN | {"margin-top": "6px", "font-size": "14px", "line-height": "1.5"}
_HOST = _NO_MARGIN | {"margin-top": "10px", "color": "#767676", "font-size": "13px", "line-height": "1.5"}
_THUMBNAIL = _NO_MARGIN | {"line-height": "0", "text-align": "center"}
_PLACEHOLDER = _NO_MARGIN | {
    **dict.fromkeys(("padding-top", "padding-bottom"), "24px"),
    **dict.fromkeys(("padding-right", "padding-left"), "0"),
    "color": "#909090",
    "background-color": "#8080801a",
    "font-size": "32px",
    "line-height": "1.5",
    "text-align": "center",
}
_SMALL_ICON = "width:16px;height:16px;vertical-align:text-bottom;margin-right:6px"
_PICTURE = "width:150px;height:150px;max-width:100%;object-fit:contain"
_LARGE_ICON = "width:48px;height:48px;max-width:100%;object-fit:contain"


def card(node: Element, inline: InlineWriter) -> str:
    parts = {role_of(part): part for part in node}
    host = parts[Role.CARD_HOST]
    host_name = "".join(host.itertext())
    icon = "".join(inline.picture(each, _SMALL_ICON, lazy=True) for each in host)
    lines = [styled_paragraph(_title(parts[Role.CARD_TITLE], inline), _TITLE)]
    if Role.CARD_DESCRIPTION in parts:
        lines.append(styled_paragraph(inline.content(parts[Role.CARD_DESCRIPTION]), _DESCRIPTION))
    if host_name:
        lines.append(styled_paragraph(icon + escaping.prose(host_name), _HOST))
    thumbnail = _thumbnail(parts.get(Role.CARD_THUMBNAIL), host_name, inline)
    return styled_group(_side_by_side("\n\n".join(lines), thumbnail), _FRAME | PADDING, "bookmark-card")


def _title(title: Element, inline: InlineWriter) -> str:
    if (link := title.find("a")) is None:
        return inline.content(title)
    return tag("a", inline.content(link), inline.link_attributes(link) | {"style": "text-decoration:none"})


def _thumbnail(holder: Element | None, host_name: str, inline: InlineWriter) -> str:
    if holder is None or (picture := holder.find("img")) is None:
        return styled_paragraph(
            escaping.prose(host_name.removeprefix("www.")[:1].upper() or "·"), _PLACEHOLDER
        )
    # An image block may not say `loading`, but a picture inside a paragraph may.
    style = _LARGE_ICON if role_of(picture) is Role.CARD_ICON else _PICTURE
    return styled_paragraph(inline.picture(picture, style, lazy=True), _THUMBNAIL)


def _side_by_side(text: str, thumbnail: str) -> str:
    attributes = {
        "class": "wp-block-columns are-vertically-aligned-center is-not-stacked-on-mobile",
        "style": "margin-top:0;margin-bottom:0",
    }
    spacing = {"blockGap": {"left": "16px"}, "margin": {"top": "0", "bottom": "0"}}
    settings = {"verticalAlignment": "center", "isStackedOnMobile": False, "style": {"spacing": spacing}}
    return block(
        "columns", tag("div", f"{_column(text, '74%')}\n\n{_column(thumbnail, '26%')}", attributes), settings
    )


def _column(html: str, width: str) -> str:
    attributes = {"class": "wp-block-column is-vertically-aligned-center", "style": f"flex-basis:{width}"}
    return block("column", tag("div", html, attributes), {"verticalAlignment": "center", "width": width})
