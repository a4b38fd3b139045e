"""What is put in place by hand: redirects for a site without the plugin, and a notice for the old blog.

The rules are ASCII, so that no editor or upload can damage them.
"""

import csv
import io
import json
from collections.abc import Sequence
from contextlib import suppress
from html import escape
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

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

ADS_FILE = "ads.txt"
NOTICE_FILE = "moved-notice.html"
_ENTRY_PERMALINKS = "entry-permalinks"
_MOST_LISTED_BYTES = 30_000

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
    for old in addresses:
        endings = ("", "/comments") if old.has_comments else ("",)
        writer.writerows((quote(old.path) + ending, old.target, 0, 301) for ending in endings)
    return text.getvalue()


def apache_rules(addresses: Sequence[OldAddress]) -> str:
    # A bare `%1` would be a back-reference, and without NE every `%` would be encoded once more.
    rules = (
        "RewriteRule ^/?{}$ {} [R=301,L,NE]".format(_pattern(old)[1:], old.target.replace("%", r"\%"))
        for old in addresses
    )
    return _APACHE.format(rules="\n".join(rules))


def nginx_map(addresses: Sequence[OldAddress]) -> str:
    # Plain keys ignore case, and a Korean one outgrows map_hash_bucket_size, which an included file
    # cannot set once the server has any other map. Patterns have neither limit.
    rules = (f'    "~^{_pattern(old)}$" "{old.target}";' for old in addresses)
    return _NGINX.format(rules="\n".join(rules))


def _pattern(old: OldAddress) -> str:
    """Both servers match the bytes of the decoded path."""
    path = quote(old.path).replace("%", r"\x").replace(".", r"\x2E")
    return f"{path}(?:/comments)?" if old.has_comments else path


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
  var post = entry && entry.entryId || (/^\\/(\\d+|guestbook)$/.exec(path) || [])[1];
  if (!post) return;
  var notice = document.getElementById("tistory2wp-moved"), link = notice.querySelector("a");
  notice.querySelector("span").textContent = "이 글은 새 블로그로 옮겼습니다.";
  link.textContent = "새 주소에서 읽기";
  link.href = link.getAttribute("href") + (moved[post] || "/?tistory=" + post);
}})();
</script>
"""


def moved_notice(posts: Sequence[tuple[PlannedPost, str]], site: str) -> str:
    """Every page of the old blog carries this, so it lists only the newest posts' addresses.

    The link of any other post names its number, which the plugin leads to it, and WordPress alone home.
    """
    moved, room = {}, _MOST_LISTED_BYTES
    for planned, address in sorted(posts, key=lambda it: it[0].post.number, reverse=True):
        name, rest = old_paths(planned)[0][1:], unquote(address.removeprefix(site))
        if (room := room - len(f'"{name}": "{rest}",\n'.encode())) < 0:
            break
        moved[name] = rest
    listed = json.dumps(moved, ensure_ascii=False, indent=0).replace("<", r"\u003c")
    return _NOTICE.format(home=escape(escaped(site)), moved=listed)


def write_ads_txt(folder: Path, text: str) -> None:
    """For a server that does not hand that address to WordPress."""
    if text:
        write_text(folder / ADS_FILE, text)
    else:
        remove(folder / ADS_FILE)


_FORMATS = {"redirection.csv": redirection_csv, "apache.htaccess": apache_rules, "nginx.conf": nginx_map}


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

    if any((urlsplit(blog).hostname or "").endswith(".tistory.com") for blog in blogs):
        write_text(folder / NOTICE_FILE, moved_notice(posts, site))
    else:
        remove(folder / NOTICE_FILE)

    with suppress(OSError):  # it is not empty
        (folder / _ENTRY_PERMALINKS).rmdir()


def _write_rules(folder: Path, addresses: Sequence[OldAddress]) -> None:
    for name, write in _FORMATS.items():
        if addresses:
            folder.mkdir(parents=True, exist_ok=True)
            write_text(folder / name, write(addresses))
        else:
            remove(folder / name)
