"""Pictures, files, players, embeds, and a bookmark's card."""

import re

from processors.blocks import escaping
from processors.blocks.inline import InlineWriter, width_of
from processors.blocks.markup import (
    PADDING,
    block,
    class_names,
    styled_group,
    styled_paragraph,
    tag,
    wrapper_block,
)
from processors.dom import urls
from processors.dom.query import Element, role_of, select, text_of
from processors.marks import ALIGN, DETAIL, FLUSH_RIGHT, Role

_DOWNLOAD = "내려받기"
_WIDESCREEN_PROVIDERS = ("youtube", "vimeo", "dailymotion", "ted")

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


def image(figure: Element, inline: InlineWriter) -> str:
    if (align := figure.get(ALIGN, "")) != FLUSH_RIGHT:
        return _image(figure, inline, align)
    # An image block's own `right` is a float.
    layout = {"type": "flex", "justifyContent": "right"}
    return wrapper_block("group", "div", _image(figure, inline, ""), {"layout": layout})


def _image(figure: Element, inline: InlineWriter, align: str) -> str:
    picture, link = next(figure.iter("img")), figure.find("a")
    media_id = inline.address(picture).media_id
    width = width_of(picture)
    # A gallery lays each caption over its picture, unless the picture has a border, if only square corners.
    has_border = bool(select(figure, "self::*[figcaption]/parent::figure"))
    css = "border-radius:0px" if has_border else width and f"width:{width};height:auto"
    html = inline.picture(picture, css)
    if link is not None:
        html = tag("a", html, inline.link_attributes(link))
    names = class_names(
        "wp-block-image",
        align and f"align{align}",
        media_id and "size-full",
        width and "is-resized",
        has_border and "has-custom-border",
    )
    settings = {
        "id": media_id,
        "width": width,
        "height": width and "auto",
        "sizeSlug": "full" if media_id else None,
        "linkDestination": None if link is None else "custom",
        "align": align,
        "style": {"border": {"radius": "0px"}} if has_border else None,
    }
    return block("image", tag("figure", html + inline.caption(figure), {"class": names}), settings)


def gallery(figure: Element, inline: InlineWriter) -> str:
    columns = int(figure.get(DETAIL, 1))
    html = "\n\n".join(image(picture, inline) for picture in figure.iterchildren("figure"))
    html += inline.caption(figure, "blocks-gallery-caption wp-element-caption")
    names = f"wp-block-gallery has-nested-images columns-{columns}"
    settings = {"columns": columns, "imageCrop": False, "linkTo": "none"}
    return block("gallery", tag("figure", html, {"class": names}), settings)


def file(figure: Element, inline: InlineWriter) -> str:
    if (link := figure.find("a")) is None:  # the sanitiser refused its address
        return block("paragraph", tag("p", inline.content(figure)))
    address = inline.address(link)
    button: dict[str, str | bool] = {
        "href": address.url,
        "class": "wp-block-file__button wp-element-button",
        "download": inline.is_filtered
        or _own_name(text_of(link), address.url)
        or True,  # an Author's has no value
    }
    html = tag("a", inline.content(link), {"href": address.url}) + tag("a", _DOWNLOAD, button)
    return wrapper_block("file", "div", html, {"id": address.media_id, "href": address.url})


def _own_name(shown: str, address: str) -> str:
    """With the extension of the file as it is served."""
    extension = "".join(re.findall(r"\.\w+$", urls.split(address).path))
    return shown if shown.lower().endswith(extension) else shown + extension


def player(figure: Element, inline: InlineWriter) -> str:
    kind, address = str(figure[0].tag), inline.address(figure[0])
    html = tag(kind, "", {"controls": True, "src": address.url}) + inline.caption(figure)
    return wrapper_block(kind, "figure", html, {"id": address.media_id})


def embed(figure: Element, inline: InlineWriter) -> str:
    url, provider = figure[0].text or "", figure.get(DETAIL, "")
    is_widescreen = provider in _WIDESCREEN_PROVIDERS
    kind = "video" if is_widescreen else "rich"
    shape = "wp-embed-aspect-16-9 wp-has-aspect-ratio" if is_widescreen else ""
    names = class_names(
        f"wp-block-embed is-type-{kind} is-provider-{provider} wp-block-embed-{provider}", shape
    )
    html = tag("div", f"\n{escaping.attribute(url)}\n", {"class": "wp-block-embed__wrapper"})
    settings = {
        "url": url,
        "type": kind,
        "providerNameSlug": provider,
        "responsive": True,
        "className": shape,
    }
    return block("embed", tag("figure", html + inline.caption(figure), {"class": names}), settings)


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
