"""Pictures, files, players and embeds."""

import re

from processors.blocks import escaping
from processors.blocks.inline import InlineWriter, width_of
from processors.blocks.markup import block, class_names, tag, wrapper_block
from processors.dom import urls
from processors.dom.query import Element, select, text_of
from processors.marks import ALIGN, DETAIL, FLUSH_RIGHT

_DOWNLOAD = "내려받기"
_WIDESCREEN_PROVIDERS = ("youtube", "vimeo", "dailymotion", "ted")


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
