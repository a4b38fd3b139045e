"""The picture that the author chose to stand for a post."""

import re
from urllib.parse import unquote, urlsplit

from migrator.files.thumbs import original_of
from migrator.oldblog.content import Content
from migrator.oldblog.sightings import Thumbnail
from migrator.web.address import web_address
from migrator.web.errors import FetchError

# Tistory's default picture, and the blog's own, which stands in for a post that has none.
_STAND_IN = re.compile(r"/tistory_admin/|/tistory/\d+/(attach|skin)/")


def choose_thumbnail(og_image: str, page_url: str, saved: Content, shown: Content) -> Thumbnail | None:
    url = _original(og_image, page_url)
    if not url or _STAND_IN.search(urlsplit(url).path):
        return None
    # Every live picture is called `img.png`, so only its place among the others tells which one it is.
    if len(saved.pictures) == len(shown.pictures):
        for in_backup, on_page in zip(saved.pictures, shown.pictures, strict=True):
            if in_backup.startswith("./") and _file(_original(on_page, page_url)) == _file(url):
                return Thumbnail(in_backup, url)
    return Thumbnail(None, url)


def _original(address: str, page_url: str) -> str:
    try:
        return address and web_address(original_of(web_address(address, page_url)))
    except FetchError:
        return ""


def _file(url: str) -> str:
    return unquote(urlsplit(url).path)
