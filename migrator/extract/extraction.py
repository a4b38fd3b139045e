"""What an extraction gives: an article, or one of the errors of the API."""

from dataclasses import dataclass
from enum import StrEnum

STRUCK = "\ufdd0"  # a code point that Unicode keeps for a program's own use


class BlockType(StrEnum):
    HEADING = "HEADING"
    PARAGRAPH = "PARAGRAPH"
    LIST_ITEM = "LIST_ITEM"
    QUOTE = "QUOTE"
    CODE = "CODE"


@dataclass(frozen=True)
class Block:
    type: BlockType
    marked_text: str
    """With `STRUCK` on both sides of what is struck out."""
    level: int | None = None
    """Of a heading."""
    depth: int = 0
    """Of a list item: how many other items it lies within."""
    number: int | None = None
    """Of an item in a numbered list."""

    @property
    def content(self) -> str:
        return self.marked_text.replace(STRUCK, "~~")


@dataclass(frozen=True)
class Article:
    title: str | None
    language: str | None
    source_url: str
    extracted_at: str
    blocks: tuple[Block, ...]

    @property
    def text(self) -> str:
        return "\n\n".join(block.content for block in self.blocks)


class ErrorCode(StrEnum):
    INVALID_URL = "INVALID_URL"
    BLOCKED_URL = "BLOCKED_URL"
    FOREIGN_ORIGIN = "FOREIGN_ORIGIN"
    UNREACHABLE = "UNREACHABLE"
    CONTENT_TOO_LARGE = "CONTENT_TOO_LARGE"
    UNSUPPORTED_CONTENT = "UNSUPPORTED_CONTENT"
    NO_CONTENT = "NO_CONTENT"
    INTERNAL_ERROR = "INTERNAL_ERROR"
    TIMEOUT = "TIMEOUT"


@dataclass(frozen=True)
class Failure:
    code: ErrorCode
    details: str | None = None


@dataclass(frozen=True)
class Extraction:
    requested_url: str | None
    milliseconds: int
    outcome: Article | Failure
