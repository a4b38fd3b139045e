"""An extraction as JSON, text or Markdown."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

from migrator.extract.article import STRUCK, Article, Block, BlockType
from migrator.extract.extraction import Extraction, Failure
from processors.titles import TITLE_SEPARATOR

_INLINE_MARKUP = re.compile(r"[\\`*_\[\]<>~]|&(?=#?\w+;)")
_LINE_MARKUP = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+#=|:]))", re.MULTILINE)


def as_json(extraction: Extraction) -> dict[str, object]:
    outcome = extraction.outcome
    reply = {
        "success": isinstance(outcome, Article),
        "requestedUrl": extraction.requested_url,
        "processingTimeMs": extraction.milliseconds,
    }
    if isinstance(outcome, Failure):
        error = {"errorCode": outcome.code.name, "message": outcome.message, "details": outcome.details}
        return {**reply, "error": error}
    content = {
        "title": outcome.title,
        "text": outcome.text,
        "sourceUrl": outcome.source_url,
        "extractedAt": outcome.extracted_at,
        "contentLength": len(outcome.text),
        "language": outcome.language,
        "structuredContent": list(map(_block_as_json, outcome.blocks)),
    }
    return {**reply, "content": content}


def _block_as_json(block: Block) -> dict[str, object]:
    place = {"depth": block.depth, "number": block.number} if block.type is BlockType.LIST_ITEM else {}
    return {"type": block.type, "content": block.content, "level": block.level, **place}


def titled_blocks(article: Article) -> tuple[Block, ...]:
    """With the title as a first heading, unless the content opens with it, less the site's name."""
    first, title = article.blocks[0], article.title
    if not title or (first.type is BlockType.HEADING and _is_title(first.content, title)):
        return article.blocks
    return (Block(BlockType.HEADING, title, 1), *article.blocks)


def _is_title(heading: str, title: str) -> bool:
    before, found, after = title.partition(heading)
    if not found or (before and (after or len(before) > len(heading))):  # the site's name is the shorter part
        return False
    return not (before or after) or bool(TITLE_SEPARATOR.search(before[-4:] + after[:4]))


def as_text(article: Article) -> str:
    return _lay_out(article, lambda block: block.content)


def as_markdown(article: Article) -> str:
    return _lay_out(article, _markdown)


def _lay_out(article: Article, spell: Callable[[Block], str]) -> str:
    runs = groupby(titled_blocks(article), lambda block: block.type is BlockType.LIST_ITEM)
    return "\n\n".join(
        "\n".join(_list_lines(run, spell)) if is_list else "\n\n".join(map(spell, run))
        for is_list, run in runs
    )


def _list_lines(items: Iterable[Block], spell: Callable[[Block], str]) -> Iterator[str]:
    widths: list[int] = []  # Markdown nests an item under the text of the one above
    for item in items:
        marker = "- " if item.number is None else f"{item.number}. "
        widths[item.depth :] = [len(marker)]
        indent = " " * sum(widths)
        yield marker.rjust(len(indent)) + spell(item).replace("\n", f"\n{indent}")


def _markdown(block: Block) -> str:
    if block.type is BlockType.CODE:
        fence = "`" * (1 + max(map(len, ["``", *re.findall("`+", block.content)])))
        return f"{fence}\n{block.content}\n{fence}"
    text = _LINE_MARKUP.sub(r"\1\\", _INLINE_MARKUP.sub(r"\\\g<0>", block.marked_text)).replace(STRUCK, "~~")
    if block.level:
        return "#" * block.level + " " + re.sub(r" (#+)$", r" \\\1", text)
    margin = "> " if block.type is BlockType.QUOTE else ""
    return margin + text.replace("\n", f"  \n{margin}")
