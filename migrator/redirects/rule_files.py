"""The same redirects for three readers. All is ASCII, so that no editor or upload can damage it."""

import csv
import io
from collections.abc import Sequence
from urllib.parse import quote

from migrator.redirects.old_posts import OldAddress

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
