"""Who is logged in, and what the site says of itself."""

import re
from dataclasses import dataclass

OF_AN_EDITOR = frozenset(
    ("edit_posts", "edit_others_posts", "publish_posts", "upload_files", "edit_pages", "publish_pages")
) | {"manage_categories", "moderate_comments", "unfiltered_html"}
"""The capabilities that matter here, for where a site tells no more than the user's rank."""


@dataclass(frozen=True)
class Account:
    name: str
    capabilities: frozenset[str]
    home: str
    """The address by which WordPress calls itself."""
    has_current_blocks: bool
    wordpress_address: str = ""
    """Where WordPress says that its own files are, which may be a folder of `home`."""
    utc_offset: float | None = None
    """In hours."""

    @property
    def time_zone(self) -> str | None:
        return None if self.utc_offset is None else f"UTC{self.utc_offset:+g}"


def hours_of(offset: object) -> float | None:
    """The option is a number, a number as text, or empty."""
    return float(str(offset)) if re.fullmatch(r"[-+]?\d+(\.\d+)?", str(offset)) else None
