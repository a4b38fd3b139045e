"""Finds elements in an lxml tree and reads them. Nothing here changes the tree."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TypeAlias

from lxml import etree

from processors.marks import ROLE, Role

Element: TypeAlias = etree._Element

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
LISTS = ("ul", "ol")
BLANKS = " \t\r\n\xa0\u3000\u200b\ufeff"
_ROLES: dict[str | None, Role] = {role.value: role for role in Role}


def select(node: Element, path: str) -> list[Element]:
    return list(_compiled(path)(node))


@lru_cache(maxsize=256)
def _compiled(path: str, *, smart_strings: bool = True) -> etree.XPath:
    return etree.XPath(path, regexp=False, smart_strings=smart_strings)


def values_of(node: Element, attribute: str) -> list[str]:
    """Of every descendant that has it. Much quicker than visiting them, so it tells whether to."""
    return list(_compiled(f"descendant::*/@{attribute}", smart_strings=False)(node))


def classes(node: Element) -> list[str]:
    return node.get("class", "").split()


def with_class(node: Element, *names: str) -> list[Element]:
    """The descendants that have any of these classes."""
    wanted = set(names)
    # Most searches find nothing, which plain strings tell soonest. libxml2 is slow at predicates.
    if wanted.isdisjoint(" ".join(values_of(node, "class")).split()):
        return []
    values = _compiled("descendant::*/@class")(node)
    return [value.getparent() for value in values if not wanted.isdisjoint(value.split())]


def role_of(node: Element) -> Role | None:
    return _ROLES.get(node.get(ROLE))


def with_role(node: Element, tag: str, role: Role) -> list[Element]:
    return [each for each in node.iterdescendants(tag) if role_of(each) is role]


def is_within(node: Element, ancestor: Element) -> bool:
    return any(each is ancestor for each in node.iterancestors(str(ancestor.tag)))


def is_in(node: Element, *kinds: str | Role) -> bool:
    """Whether an ancestor has one of these tags or roles."""
    return any(each.tag in kinds or role_of(each) in kinds for each in node.iterancestors())


def still_within(root: Element, nodes: Iterable[Element]) -> Iterator[Element]:
    """For a loop that changes the tree: skips the nodes that went with an earlier one."""
    return (node for node in list(nodes) if is_within(node, root))


def raw_text(node: Element) -> str:
    return etree.tostring(node, method="text", encoding="unicode", with_tail=False)


def text_of(node: Element) -> str:
    """The node's text on one line."""
    return " ".join(raw_text(node).split()).strip(BLANKS)


def has_picture(node: Element) -> bool:
    return next(node.iterdescendants("img"), None) is not None


def has_content(node: Element) -> bool:
    return has_picture(node) or bool(text_of(node))


def excerpt(text: str, length: int = 60) -> str:
    return text if len(text) <= length else text[:length].rstrip() + "…"
