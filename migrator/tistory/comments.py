"""Reads comments, and the guestbook, from the lists that Tistory's mobile pages use."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from typing import Any

from migrator.model import GUESTBOOK_NUMBER, KOREAN_TIME, Comment
from migrator.tistory.records import Thread
from migrator.web.address import web_address
from migrator.web.errors import FetchError
from migrator.web.reply import Reply

_MOST_PAGES = 2000
_REMOVED = "운영정책 위배로 관리자 삭제되었습니다"
_NO_NAME = "익명"
_DATE = re.compile(r"(\d{4})[.-]\s*(\d\d?)[.-]\s*(\d\d?)\.?\s+(\d\d?):(\d\d)(?::(\d\d))?")
_AGE = re.compile(r"(\d{1,3})\s*(초|분|시간|일)\s*전|방금(?:\s*전)?")
_SECONDS = {"초": 1, "분": 60, "시간": 3600, "일": 86400}

Item = dict[str, Any]


class UnknownShapeError(Exception):
    """The reply is not a list of comments as this module knows them."""


def read_thread(number: int, get: Callable[[str], Reply]) -> Thread:
    """Whole or not at all. `get` is given a path on the blog."""
    path = "/m/api/guestbook" if number == GUESTBOOK_NUMBER else f"/m/api/{number}/comment"
    listed: list[object] = []
    for page in _pages(path, get):
        listed += page["items"]
    items, nameless = _by_id(listed)
    total = page.get("totalItems")
    withheld = total - len(items) - nameless if type(total) is int else 0
    if withheld > 0:  # pinned comments have a list of their own, and may be in no other
        listed += _pinned(get(f"{path}/pin"))
        found = len(items)
        items, nameless = _by_id(listed)
        withheld -= len(items) - found
    return _thread(items, nameless + max(withheld, 0))


def _pages(path: str, get: Callable[[str], Reply]) -> Iterator[Item]:
    starts: set[int] = set()
    query = ""
    while len(starts) < _MOST_PAGES:
        page = data_of(get(path + query))
        if not isinstance(page, dict) or not isinstance(page.get("items"), list):
            break
        yield page
        if page.get("isLast") is True:
            return
        start = page.get("nextId")
        if type(start) is not int or not start or start in starts or not page["items"]:
            break
        starts.add(start)
        query = f"?startId={start}"
    raise UnknownShapeError


def _pinned(reply: Reply) -> list[object]:
    data = data_of(reply)
    items = data.get("items", [data]) if isinstance(data, dict) else data
    return [item for item in items if _has_id(item)] if isinstance(items, list) else []


def data_of(reply: Reply) -> object:
    """Every list of Tistory's mobile pages comes wrapped the same way."""
    try:
        document = json.loads(reply.body) if reply.status == 200 else None
    except (ValueError, RecursionError):
        return None
    return document.get("data") if isinstance(document, dict) else None


def _has_id(item: object) -> bool:
    return isinstance(item, dict) and type(item.get("id")) is int and 0 < item["id"] < 2**63


def _by_id(listed: list[object]) -> tuple[dict[int, Item], int]:
    """Comments and replies, each once and with its `parent`, and the count of entries that have no id."""
    items: dict[int, Item] = {}
    nameless = 0
    waiting: list[tuple[Any, int | None]] = [(item, None) for item in listed]
    while waiting:
        item, parent = waiting.pop()
        if not _has_id(item):
            nameless += 1
            continue
        items[item["id"]] = item | {"parent": parent or item.get("parent")}
        if isinstance(item.get("children"), list):
            waiting += [(child, item["id"]) for child in item["children"]]
    return items, nameless


def _thread(items: dict[int, Item], unreadable: int) -> Thread:
    comments = []
    left_out = Counter(unreadable=unreadable)
    stand_in: dict[int, int | None] = {}  # where the replies to each comment hang
    withdrawn = set()
    for identifier, item in sorted(items.items()):
        parent = stand_in.get(item["parent"]) if type(item["parent"]) is int else None
        stand_in[identifier] = parent
        if item.get("isSecret") is True:
            left_out["secret"] += 1
            withdrawn.add(identifier)
        elif (comment := _comment(item, parent)) is None:
            left_out["unreadable"] += 1
        elif _REMOVED in comment.text:
            left_out["removed"] += 1
            withdrawn.add(identifier)
        else:
            comments.append(comment)
            stand_in[identifier] = identifier
    return Thread(tuple(comments), withdrawn=frozenset(withdrawn), **left_out)


def _comment(item: Item, parent: int | None) -> Comment | None:
    """None unless the item says outright that it is not secret."""
    text, writer, date = item.get("content"), item.get("writer"), _date(item.get("written"))
    if item.get("isSecret") is not False or not isinstance(text, str) or not isinstance(writer, dict):
        return None
    if date is None:
        return None
    author = " ".join(_plain(writer.get("name")).split()) or _NO_NAME
    return Comment(item["id"], parent, author, _homepage(writer.get("homepage")), date, _plain(text))


def _plain(value: object) -> str:
    if not isinstance(value, str):
        return ""
    whole = value.encode("utf-8", "ignore").decode("utf-8")  # JSON can hold half an emoji
    return re.sub(r"\r\n?", "\n", whole).strip()


def _homepage(value: object) -> str:
    address = _plain(value)
    try:
        web_address(address)
    except FetchError:
        return ""
    return address if re.fullmatch(r"https?://[\w.:/~%?=&+@#-]+", address, re.ASCII) else web_address(address)


def _date(written: object) -> datetime | None:
    text = _plain(written)
    if age := _AGE.fullmatch(text):
        seconds = int(age[1]) * _SECONDS[age[2]] if age[1] else 0
        return (datetime.now(KOREAN_TIME) - timedelta(seconds=seconds)).replace(second=0, microsecond=0)
    if not (match := _DATE.fullmatch(text)):
        return None
    year, month, day, hour, minute, second = map(int, match.groups("0"))
    try:
        return datetime(year, month, day, hour, minute, second, tzinfo=KOREAN_TIME) if year >= 1970 else None
    except ValueError:
        return None
