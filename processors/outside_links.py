"""The outside addresses in a post, for the commands that look at links without migrating."""

from processors.chain import ChainOptions, build_chain
from processors.constructs.bookmark import BookmarkProcessor
from processors.document import parse
from processors.dom import urls
from processors.dom.parsing import TooDeepError
from processors.ports import AddressMap, PageMetadata


def outside_links(body: str, blogs: tuple[str, ...], options: ChainOptions, *, all_links: bool) -> list[str]:
    """What a migration would fetch, each once, and with `all_links` the ordinary links after that.

    The real chain runs as far as the bookmarks, so the two cannot disagree.
    """
    found: list[str] = []

    def record(address: str) -> PageMetadata:
        found.append(address)
        return PageMetadata(address)

    try:
        document = parse(0, body)
    except TooDeepError:
        return []
    chain = build_chain(
        take_file=lambda address, *, embedded: None,
        fetch_metadata=record,
        addresses=AddressMap(blogs, home=""),
        options=options,
    )
    for processor in chain:
        processor(document)
        if isinstance(processor, BookmarkProcessor):
            links = (urls.tidy(link.get("href", "")) for link in document.root.iter("a") if all_links)
            bookmarked = set(map(urls.tidy, found))
            found += [a for a in links if a not in bookmarked and urls.is_web(a) and processor.is_fetched(a)]
            break
    return list(dict.fromkeys(found))
