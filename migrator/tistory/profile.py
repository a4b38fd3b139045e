"""The old blog as a whole: its name, its icon and its owner's accounts.

It is read from the home page and kept in the output folder, so that later commands need no old blog.
"""

from __future__ import annotations

import io
import re
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from migrator import log
from migrator.disk import whole_file
from migrator.model import SourceFile
from migrator.text import from_html
from migrator.web.address import web_address
from migrator.web.errors import FetchError
from processors.notes import Note, NoteKind

if TYPE_CHECKING:
    from migrator.files.remote import RemoteFiles
    from migrator.tistory.blog_client import BlogClient
    from migrator.web.html import WebPage

PROFILE_FILE = "blog-profile.json"
_FRESH_SECONDS = 24 * 3600
_ICON_PIXELS = 512  # what WordPress asks for
_MOST_ICON_PIXELS = 50_000_000

_PROOF_TAGS = ("google-site-verification", "naver-site-verification", "msvalidate.01")
_PROOF = re.compile(r"[\w=+/.-]{1,200}", re.ASCII)
_ADSENSE = re.compile(r"ca-pub-\d{16}", re.ASCII)
_ADSENSE_OF_TISTORY = ("ca-pub-9527582522912841", "ca-pub-9691043933427338")
_ANALYTICS = re.compile(r"(?:https?:)?//www\.googletagmanager\.com/gtag/js\?id=(G-[A-Z0-9]{4,20})\b")
# A home page may show whole posts, and an id that a post quotes can be anybody's.
_OUTSIDE_POSTS = "not(ancestor::*[contains(@class, 'contents_style')])"

ACCOUNTS_FOUND = NoteKind(
    "AccountsFound",
    "Found on the old blog, for the plugin to carry over: {ids}. If one is not yours, switch it off in the "
    "plugin's settings.",
    needs_review=False,
)
PROFILE_NOT_READ = NoteKind(
    "ProfileNotRead",
    "The old blog's home page could not be read, so its name, ownership proofs, AdSense and Analytics are "
    "not known. {remedy.run_later}",
)


class BlogProfile(msgspec.Struct, frozen=True):
    """All text is plain. What the blog does not have is empty."""

    format: int = 1
    address: str = ""
    name: str = ""
    tagline: str = ""
    author: str = ""
    icon: bytes = b""
    """A square PNG."""
    proofs: tuple[tuple[str, str], ...] = ()
    """The name and content of each meta tag by which a search engine knows the owner."""
    adsense: str = ""
    """Like `ca-pub-1234567890123456`."""
    analytics: str = ""
    """Like `G-ABC123`."""
    read_at: float = 0

    @property
    def ads_txt(self) -> str:
        """Made from her id, since a blogger cannot write that file on Tistory."""
        line = f"google.com, {self.adsense.removeprefix('ca-')}, DIRECT, f08c47fec0942fa0\n"
        return line if self.adsense else ""


def load_profile(out: Path) -> BlogProfile:
    """An empty one where no run has read the old blog."""
    try:
        return msgspec.json.decode((out / PROFILE_FILE).read_bytes(), type=BlogProfile)
    except (FileNotFoundError, NotADirectoryError, msgspec.DecodeError):
        return BlogProfile()


def update_profile(out: Path, blog: BlogClient, remote: RemoteFiles, *, refresh: bool) -> list[Note]:
    """For a blog that is known to be hers. Asks once a day, and keeps the last answer if none comes."""
    profile = load_profile(out)
    if profile.address != blog.address:
        profile = BlogProfile(address=blog.address)
    if refresh or time.time() - profile.read_at > _FRESH_SECONDS:
        profile = _fetch(blog, remote, profile) or profile
        with whole_file(out / PROFILE_FILE) as file:
            file.write(msgspec.json.format(msgspec.json.encode(profile)))
    if not profile.read_at:
        return [PROFILE_NOT_READ()]
    ids = [("AdSense", profile.adsense), ("Analytics", profile.analytics), *profile.proofs]
    found = ", ".join(f"{name} {value}" for name, value in ids if value)
    return [ACCOUNTS_FOUND(ids=found)] if found else []


def _fetch(blog: BlogClient, remote: RemoteFiles, last: BlogProfile) -> BlogProfile | None:
    from migrator.web.html import WebPage

    try:
        page = WebPage(blog.get("/"))
        # Her domain may lead to the new site by now, or to a parking page with somebody else's ids.
        if not (page.reply.is_page and page.meta.keys() & {"by", "google-adsense-platform-account"}):
            return None
    except FetchError as error:
        log.warning("old_blog_failed", error, url=error.url, message=error.message)
        return None

    def values(name: str) -> list[str]:
        tags = f"//meta[@name='{name}' or @property='{name}'][{_OUTSIDE_POSTS}]/@content"
        return [str(it).strip() for it in page.tree.xpath(tags)]

    def text(name: str) -> str:
        return from_html(next(iter(values(name)), ""))  # Tistory escapes some text twice

    name, tagline = text("og:site_name") or page.title, text("description")
    proofs = ((tag, value) for tag in _PROOF_TAGS for value in values(tag))
    accounts = (it for it in values("google-adsense-account") if it not in _ADSENSE_OF_TISTORY)
    trackers = map(_ANALYTICS.match, page.tree.xpath(f"//script[{_OUTSIDE_POSTS}]/@src"))
    return BlogProfile(
        address=blog.address,
        name=name,
        tagline="" if tagline == name else tagline,
        author=text("by"),
        icon=_icon(page, remote) or last.icon,
        proofs=tuple(dict.fromkeys(proof for proof in proofs if _PROOF.fullmatch(proof[1]))),
        adsense=next(filter(_ADSENSE.fullmatch, accounts), ""),
        analytics=next((found[1] for found in trackers if found), ""),
        read_at=time.time(),
    )


def _icon(page: WebPage, remote: RemoteFiles) -> bytes:
    """Her own favicon, else her profile picture, which Tistory gives as the icon for phones."""
    for kind in ("icon", "apple-touch-icon"):
        links = f"//link[contains(concat(' ', @rel), ' {kind}')][{_OUTSIDE_POSTS}]/@href"
        if link := next((it for it in page.tree.xpath(links) if "tistory_admin" not in it), None):
            with suppress(FetchError):
                source = remote.get(web_address(link, page.url), embedded=True, cover=True)
                if isinstance(source, SourceFile) and (icon := _square_png(source)):
                    return icon
    return b""


def _square_png(source: SourceFile) -> bytes:
    """WordPress cannot scale an ICO file, and a photo's metadata must stay behind."""
    from PIL import Image, ImageOps

    try:
        with source.open() as stream, Image.open(stream, formats=("ICO", "PNG", "JPEG", "GIF", "WEBP")) as it:
            if it.width * it.height > _MOST_ICON_PIXELS:
                return b""
            side = min(*it.size, _ICON_PIXELS)
            square = ImageOps.fit(ImageOps.exif_transpose(it).convert("RGBA"), (side, side))
    except Exception:  # decoders raise errors of every kind
        return b""
    square.info.clear()
    square.save(png := io.BytesIO(), "PNG")
    return png.getvalue()
