"""Which files of the Media Library a post's content names. In doubt it does, since that spares the file."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

from migrator.files.naming import HASH_IN_NAME
from migrator.wordpress.resources import SiteMedia

_FILE_NAME = re.compile(r"""/([^/\s"'<>?#\\()]{1,500})\.[A-Za-z0-9]{1,10}(?![\w./:-])""")
_COPY_BY_WORDPRESS = re.compile(r"(-(\d+x\d+|scaled|rotated|e\d{10,}))+$")
_MEDIA_IDS = re.compile(r"""(?:wp-image-|"(?:id|mediaId)":|"ids":\[|\bids=["']?)([\d, ]+)""")


@dataclass(frozen=True)
class Mentions:
    hashes: frozenset[str] = frozenset()
    stems: frozenset[str] = frozenset()
    """File names without their extension, and without what WordPress adds to those of its copies."""
    media_ids: frozenset[int] = frozenset()

    @classmethod
    def of(cls, content: str) -> "Mentions":
        ids = re.findall(r"\d{1,18}", " ".join(_MEDIA_IDS.findall(content)))
        return cls(frozenset(HASH_IN_NAME.findall(content)), _stems_in(content), frozenset(map(int, ids)))

    @classmethod
    def together(cls, several: list["Mentions"]) -> "Mentions":
        return cls(
            frozenset().union(*(each.hashes for each in several)),
            frozenset().union(*(each.stems for each in several)),
            frozenset().union(*(each.media_ids for each in several)),
        )

    def name_item(self, item: SiteMedia) -> bool:
        """That very item, and not another upload of the same file."""
        return item.id in self.media_ids or not self.stems.isdisjoint(_stems_in(item.url))

    def name_file_of(self, item: SiteMedia) -> bool:
        return item.hash in self.hashes or self.name_item(item)


def _stems_in(text: str) -> frozenset[str]:
    return frozenset(_COPY_BY_WORDPRESS.sub("", unquote(stem)) for stem in _FILE_NAME.findall(text))
