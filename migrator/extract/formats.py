"""An extraction as JSON, text or Markdown."""

import re
from itertools import groupby

from migrator.extract.extraction import Article, Block, BlockType, ErrorCode, Extraction, Failure
from migrator.i18n import N_, _

_MESSAGES = {
    ErrorCode.INVALID_URL: N_("Give the whole address of a page, beginning with http:// or https://."),
    ErrorCode.BLOCKED_URL: N_("Addresses on this computer or a private network are not opened."),
    ErrorCode.FOREIGN_ORIGIN: N_("This server answers only its own page and programs on this computer."),
    ErrorCode.UNREACHABLE: N_("The page could not be opened. Check the address, or try again later."),
    ErrorCode.CONTENT_TOO_LARGE: N_("The page is larger than 10 MiB, which is more than can be read."),
    ErrorCode.UNSUPPORTED_CONTENT: N_("Only web pages can be read, not files such as pictures or PDFs."),
    ErrorCode.NO_CONTENT: N_("No text was found. The page may need a login, or draw its text with scripts."),
    ErrorCode.INTERNAL_ERROR: N_("Something went wrong in tistory2wp while it read this page."),
    ErrorCode.TIMEOUT: N_("The page took too long. Try again later."),
}
_INLINE_MARKUP = re.compile(r"[\\`*_\[\]<>~]|&(?=#?\w+;)")
_LINE_MARKUP = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+#=|:]))", re.MULTILINE)


def message_of(failure: Failure) -> str:
    return _(_MESSAGES[failure.code])


def as_json(extraction: Extraction) -> dict[str, object]:
    outcome = extraction.outcome
    reply = {
        "success": isinstance(outcome, Article),
        "requestedUrl": extraction.requested_url,
        "processingTimeMs": extraction.milliseconds,
    }
    if isinstance(outcome, Failure):
        error = {"errorCode": outcome.code, "message": message_of(outcome), "details": outcome.details}
        return {**reply, "error": error}
    content = {
        "title": outcome.title,
        "text": outcome.text,
        "sourceUrl": outcome.source_url,
        "extractedAt": outcome.extracted_at,
        "contentLength": len(outcome.text),
        "language": outcome.language,
        "structuredContent": [
            {"type": block.type, "content": block.content, "level": block.level} for block in outcome.blocks
        ],
    }
    return {**reply, "content": content}


def titled_blocks(article: Article) -> tuple[Block, ...]:
    """With the title as a first heading, unless the content opens with it already."""
    first = article.blocks[0]
    if not article.title or (first.type is BlockType.HEADING and first.content in article.title):
        return article.blocks
    return (Block(BlockType.HEADING, article.title, 1), *article.blocks)


def as_text(article: Article) -> str:
    return "\n\n".join(block.content for block in titled_blocks(article))


def as_markdown(article: Article) -> str:
    runs = groupby(titled_blocks(article), lambda block: block.type is BlockType.LIST_ITEM)
    return "\n\n".join(("\n" if is_list else "\n\n").join(map(_markdown, run)) for is_list, run in runs)


def _markdown(block: Block) -> str:
    if block.type is BlockType.CODE:
        fence = "`" * (1 + max(map(len, ["``", *re.findall("`+", block.content)])))
        return f"{fence}\n{block.content}\n{fence}"
    text = _LINE_MARKUP.sub(r"\1\\", _INLINE_MARKUP.sub(r"\\\g<0>", block.content))
    if block.level:
        return "#" * block.level + " " + re.sub(r" (#+)$", r" \\\1", text)
    first, following = {BlockType.LIST_ITEM: ("- ", "  "), BlockType.QUOTE: ("> ", "> ")}.get(
        block.type, ("", "")
    )
    return first + text.replace("\n", f"  \n{following}")
