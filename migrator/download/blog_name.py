"""The name that a backup of this blog has, by which its posts are known on the new site."""

import re

from migrator.backup.reading import Backup
from migrator.config.typed_addresses import tistory_name
from migrator.errors import UserError
from migrator.i18n import _
from migrator.oldblog.blog_client import BlogClient
from migrator.web.html import decoded_text

_TISTORY_ADDRESS = re.compile(r"""\btistoryUrl["']?\s*:\s*["']([^"']+)""")


def blog_name(blog: BlogClient, addresses: tuple[str, ...], copies: Backup) -> tuple[str, bool]:
    """The name, or an empty one, and whether the blog itself confirms that `copies` came from it."""
    own = tistory_name(blog.address)
    if not own and (found := _TISTORY_ADDRESS.search(decoded_text(blog.get("/")))):
        own = tistory_name(found[1].replace("\\/", "/").rstrip("/"))
    if own and copies.name and own != copies.name:
        message = _("{blog} is the blog {name}, but the backup or the folder is of {other}; check --blog.")
        raise UserError(message.format(blog=blog.address, name=own, other=copies.name))
    given = next(filter(None, map(tistory_name, addresses)), "")
    # Posts that were moved from a nameless backup would count as another blog's under a new name.
    name = copies.name or given or ("" if copies.posts else own or "")
    return name, bool(own and own == copies.name)
