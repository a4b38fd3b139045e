"""Every setting and its default. The field names are the keys of `tistory2wp.toml`."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from migrator.config.selection import Selection

CategoryPath = tuple[str, ...]


class Route(StrEnum):
    WXR = "wxr"
    XMLRPC = "xmlrpc"
    REST = "rest"


class StatusChoice(StrEnum):
    AUTO = "auto"
    DRAFT = "draft"
    PRIVATE = "private"
    PUBLISH = "publish"


class Bookmarks(StrEnum):
    FETCH = "fetch"
    SAVED = "saved"


class FailedBookmarks(StrEnum):
    ORIGINAL = "original"
    SAVED = "saved"


class RemotePictures(StrEnum):
    KAKAO = "kakao"
    ALL = "all"
    NONE = "none"


class Formulas(StrEnum):
    AUTO = "auto"
    TEXT = "text"
    BLOCKS = "blocks"


class FeaturedImages(StrEnum):
    AUTO = "auto"
    CHOSEN = "chosen"
    NONE = "none"


class Language(StrEnum):
    EN = "en"
    KO = "ko"


@dataclass(frozen=True)
class Settings:
    backup: tuple[Path, ...] = ()
    blog: tuple[str, ...] = ()
    site: str | None = None
    user: str | None = None
    to: Route | None = None
    out: Path = Path("out")
    lang: Language | None = None

    status: StatusChoice = StatusChoice.AUTO
    offline: bool = False
    bookmarks: Bookmarks = Bookmarks.FETCH
    failed_bookmarks: FailedBookmarks = FailedBookmarks.ORIGINAL
    remote_pictures: RemotePictures = RemotePictures.KAKAO
    strip_location: bool = True
    shrink_pictures: bool = False
    max_picture_width: int = 1600
    featured_images: FeaturedImages = FeaturedImages.AUTO
    extra_affiliate_hosts: tuple[str, ...] = ()
    extra_frame_hosts: tuple[str, ...] = ()

    exclude_posts: Selection = field(default_factory=Selection)
    exclude_categories: tuple[CategoryPath, ...] = ()
    rename_categories: tuple[tuple[CategoryPath, CategoryPath], ...] = ()
    remove_lines: tuple[str, ...] = ()
    remove_elements: tuple[str, ...] = ()
    replace_text: tuple[tuple[str, str], ...] = ()
    code_language: str | None = None
    formulas: Formulas = Formulas.AUTO

    wxr_max_bytes: int = 2_000_000
    media_url: str | None = None
    workers: int = 4
    allow_http: bool = False

    allow_hosts: tuple[str, ...] = ()
    cache: bool = True
    retry_failed_after_minutes: float = 60
    rate_limit_per_worker: float | None = None
    fetch_timeout_seconds: float = 10
    max_redirects: int = 5
    user_agent: str = "Mozilla/5.0 (compatible; Tistory2Wordpress/1.0)"
    old_blog_pause_seconds: float | None = None

    @property
    def is_live(self) -> bool:
        return self.to in (Route.REST, Route.XMLRPC)
