"""The same redirects for three readers. All is ASCII, so that no editor or upload can damage it."""

import csv
import io
import json
from collections.abc import Sequence
from contextlib import suppress
from html import escape
from pathlib import Path
from urllib.parse import quote, urlsplit

from migrator.disk import remove, write_text
from migrator.model import PlannedPost
from migrator.redirects.old_addresses import (
    OldAddress,
    OldList,
    escaped,
    old_addresses,
    old_list_addresses,
    old_paths,
)

_APACHE = """\
# Leads old Tistory addresses to their posts. Written by tistory2wp.
# Paste all of this into .htaccess, ABOVE the line "# BEGIN WordPress".
<IfModule mod_rewrite.c>
RewriteEngine On
{rules}
</IfModule>
"""
_NGINX = """\
# Leads old Tistory addresses to their posts. Written by tistory2wp.
# Include this file in the http block, and add this line to the site's server block:
#     if ($tistory_redirect) {{ return 301 $tistory_redirect; }}
map $uri $tistory_redirect {{
    default "";
{rules}
}}
"""


def redirection_csv(addresses: Sequence[OldAddress]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(("source", "target", "regex", "code"))
    writer.writerows((quote(old.path), old.target, 0, 301) for old in addresses)
    return text.getvalue()


def apache_rules(addresses: Sequence[OldAddress]) -> str:
    # A bare `%1` would be a back-reference, and without NE every `%` would be encoded once more.
    rules = (
        "RewriteRule ^/?{}$ {} [R=301,L,NE]".format(_pattern(old.path[1:]), old.target.replace("%", r"\%"))
        for old in addresses
    )
    return _APACHE.format(rules="\n".join(rules))


def nginx_map(addresses: Sequence[OldAddress]) -> str:
    # Plain keys ignore case, and a Korean one outgrows map_hash_bucket_size, which an included file
    # cannot set once the server has any other map. Patterns have neither limit.
    rules = (f'    "~^{_pattern(old.path)}$" "{old.target}";' for old in addresses)
    return _NGINX.format(rules="\n".join(rules))


def _pattern(path: str) -> str:
    """Both servers match the bytes of the decoded path."""
    return quote(path).replace("%", r"\x").replace(".", r"\x2E")


_NOTICE = """\
<!-- tistory2wp: 스킨 편집 > html 편집에서 body 태그가 열리는 줄 바로 아래에 붙여 넣으세요. -->
<div id="tistory2wp-moved" style="position:relative;z-index:9999;padding:14px 16px;background:#fff8db;\
color:#222;font-size:16px;line-height:1.5;text-align:center">
  <span>블로그를 이사했습니다.</span>
  <a href="{home}" style="color:#0645ad;font-weight:bold;text-decoration:underline">새 블로그로 가기</a>
</div>
<script>
(function () {{
  var moved = {moved};
  var path = location.pathname.replace(/^\\/m\\//, "/").replace(/\\/$/, "");
  var entry = window.T && window.T.entryInfo;
  var address = entry && entry.entryId ? moved["/" + entry.entryId] : moved[path];
  if (!address) return;
  var notice = document.getElementById("tistory2wp-moved");
  notice.querySelector("span").textContent = "이 글은 새 블로그로 옮겼습니다.";
  notice.querySelector("a").textContent = "새 주소에서 읽기";
  notice.querySelector("a").href = address;
}})();
</script>
"""


def moved_notice(posts: Sequence[tuple[PlannedPost, str]], site: str) -> str:
    """Every page of the old blog carries this, so a post is listed by its number alone."""
    moved = {old_paths(planned)[0]: escaped(address) for planned, address in posts}
    return _NOTICE.format(home=escape(escaped(site)), moved=json.dumps(moved, indent=0))


_FORMATS = {"redirection.csv": redirection_csv, "apache.htaccess": apache_rules, "nginx.conf": nginx_map}
_ENTRY_PERMALINKS = "entry-permalinks"
_NOTICE_FILE = "moved-notice.html"


def write_rule_files(
    folder: Path,
    posts: Sequence[tuple[PlannedPost, str]],
    lists: Sequence[OldList],
    blogs: tuple[str, ...],
    site: str,
) -> None:
    """`posts` are the public ones, each with its new address. Files that no longer apply are removed."""
    addresses = [*old_addresses(posts), *old_list_addresses(lists, site)]
    _write_rules(folder, addresses)

    # Under the permalink setting `/entry/%postname%` these paths are new addresses too, and would loop.
    taken = {f"/entry/{planned.slug}".casefold() for planned, _ in posts}
    others = [old for old in addresses if old.path.casefold() not in taken]
    _write_rules(folder / _ENTRY_PERMALINKS, others if len(others) < len(addresses) else [])

    if posts and any((urlsplit(blog).hostname or "").endswith(".tistory.com") for blog in blogs):
        write_text(folder / _NOTICE_FILE, moved_notice(posts, site))
    else:
        remove(folder / _NOTICE_FILE)

    with suppress(OSError):  # it is not empty
        (folder / _ENTRY_PERMALINKS).rmdir()


def _write_rules(folder: Path, addresses: Sequence[OldAddress]) -> None:
    for name, write in _FORMATS.items():
        if addresses:
            folder.mkdir(parents=True, exist_ok=True)
            write_text(folder / name, write(addresses))
        else:
            remove(folder / name)
