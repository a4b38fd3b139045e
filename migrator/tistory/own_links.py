"""Which posts of the blog a post links to, read from its source without converting it."""

import html
import re
from collections.abc import Iterable
from contextlib import suppress

from migrator.backup.reading import Backup
from migrator.errors import PostError
from migrator.tistory.answers import Answers
from processors.constructs.old_links import is_own, new_address
from processors.ports import AddressMap

_ADDRESS = re.compile(
    r"""(?:href|url)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))|(https?://[!#-;=?-~]+)""", re.I
)
_TYPED_NUMBER = re.compile(r"https?://[^/]+/(?:m/)?\d+")


def linked_posts(
    backup: Backup, answers: Answers, blogs: tuple[str, ...], numbers: Iterable[int]
) -> set[int]:
    titles = {post.number: post.title for post in backup.posts}
    asked = titles.keys() & set(numbers)
    links = {link for number in asked for link in own_links(backup, number, blogs)}
    # With each post's number as its new address, the converter's own rule says where a link leads.
    addresses = AddressMap(
        blogs=blogs,
        home="/",
        posts={number: str(number) for number in titles},
        titles=titles,
        entries={slug: number for number in titles if (slug := answers.answer(number, "").slug)},
    )
    targets = (str(new_address(link, addresses)).partition("#")[0] for link in links)
    return {int(target) for target in targets if target.isdecimal()} - asked


def own_links(backup: Backup, number: int, blogs: tuple[str, ...]) -> list[str]:
    with suppress(PostError):  # a damaged post is reported where it is converted
        found = _ADDRESS.findall(backup.body(number))
        links = [html.unescape("".join(groups)) for groups in found]
        links += [typed[0] for *_, address in found if (typed := _TYPED_NUMBER.match(address))]
        return [link for link in links if is_own(link, blogs)]
    return []
