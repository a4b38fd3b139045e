"""What one look at the old blog can find."""

from dataclasses import dataclass
from enum import StrEnum

from migrator.model import Comment


class PageFinding(StrEnum):
    """The values are stored."""

    READABLE = "readable"
    EDITED = "edited"
    ERROR_PAGE = "error_page"
    PASSWORD_FORM = "password_form"
    INCOMPLETE = "incomplete"
    ANOTHER_POST = "another_post"
    UNRECOGNISED = "unrecognised"
    NO_ANSWER = "no_answer"

    @property
    def is_readable(self) -> bool:
        return self in (PageFinding.READABLE, PageFinding.EDITED)

    @property
    def is_closed(self) -> bool:
        return self in (PageFinding.ERROR_PAGE, PageFinding.PASSWORD_FORM)


@dataclass(frozen=True)
class Thumbnail:
    backup_path: str | None
    """The same picture as the post's body names it, like `./img/img_1.png`."""
    url: str


@dataclass(frozen=True)
class Sighting:
    """One post's page."""

    finding: PageFinding
    slug: str | None = None
    thumbnail: Thumbnail | None = None
    digest: str = ""
    """Of the backup's post that the page was compared with."""
    blog_was_up: bool = False
    """Another post was readable at the time. Without that, a closed post may be a closed blog."""
    other_title: str | None = None
    """The page's title, where it is not the backup's."""

    @property
    def is_hidden(self) -> bool:
        return self.finding.is_closed and self.blog_was_up

    def shows(self, digest: str) -> bool:
        """Whether a visitor could read the source with that digest. It says nothing of any other."""
        return self.finding.is_readable and self.digest == digest != ""

    @property
    def is_settled(self) -> bool:
        return self.finding.is_readable or self.is_hidden


@dataclass(frozen=True)
class Thread:
    """The comments of a post or of the guestbook, and how many were left out."""

    comments: tuple[Comment, ...] = ()
    secret: int = 0
    removed: int = 0
    unreadable: int = 0
