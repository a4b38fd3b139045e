"""Packs the WordPress plugin in `php/`, together with what it must know of one blog."""

import hashlib
import json
import re
import zipfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import UTC, datetime
from importlib.resources import files
from pathlib import Path

from migrator.disk import whole_file
from migrator.files.naming import HASH_IN_NAME
from migrator.model import PlannedPost, Taxonomy
from migrator.redirects.old_addresses import OldList, old_paths
from migrator.sync.slugs import encoded
from migrator.tistory.profile import BlogProfile
from processors.blocks.markup import opening_comment

PLUGIN = "tistory-redirects"
PLUGIN_FILE = f"{PLUGIN}.zip"

_Destination = int | dict[str, object]  # a post's number, or a category or tag


def write_plugin(
    path: Path,
    *,
    blog: str,
    site: str,
    profile: BlogProfile,
    posts: Sequence[PlannedPost],
    lists: Sequence[OldList],
    checksums: Mapping[int, str],
    modified: Callable[[int], datetime | None],
) -> None:
    """`posts` have any status, since the plugin looks at that on each request.

    The data holds no title or slug of a post, which may be private: paths are hashed, and posts go by number.
    """
    dates = {it.post.number: it.post.date for it in posts}
    on_every_page = {
        "site": site,
        "mark": _start_of_marker(blog),
        "proofs": profile.proofs,
        "ads_txt": profile.ads_txt,
        "adsense": profile.adsense,
        "analytics": profile.analytics,
    }
    on_demand = {
        "dates": {number: _in_gmt(date) for number, date in dates.items()},
        "modified": {number: _in_gmt(max(date, modified(number) or date)) for number, date in dates.items()},
        "checksums": checksums,
        **_paths(posts, lists),
    }
    code = files("migrator.redirects").joinpath("php").iterdir()
    contents = {file.name: file.read_bytes() for file in code if file.name.endswith(".php")}
    contents |= {"blog.php": _as_data(on_every_page), "addresses.php": _as_data(on_demand)}
    with whole_file(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        for name, content in sorted(contents.items()):
            entry = zipfile.ZipInfo(f"{PLUGIN}/{name}")
            entry.create_system, entry.external_attr = 3, 0o100644 << 16  # as on Unix, readable by all
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)


def checksum(title_html: str, markup: str) -> str:
    """Of a post's letters and files, by which the plugin's `checksum` tells that nobody has edited it.

    PHP cannot compute a marker's fingerprint. This is as blind to WordPress's respellings, and simpler.
    """
    letters = re.sub(r"<[^>]*>|&#?[A-Za-z0-9]+;|[\W_]", "", title_html + markup)
    return _md5(letters + "".join(dict.fromkeys(HASH_IN_NAME.findall(markup))))[:12]


def _paths(posts: Sequence[PlannedPost], lists: Sequence[OldList]) -> dict[str, object]:
    paths: list[tuple[str, _Destination]] = [
        (path, planned.post.number)
        for planned in posts
        for path in old_paths(planned)
        if not re.fullmatch(r"/m/.*|(/notice)?/\d+", path)  # the plugin reads those by itself
    ]
    paths += [(old.path, _term(old)) for old in lists]
    # Where the old blog did not tell a post's text address, the title does: Tistory made one from the other.
    guesses = [(f"/entry/{it.post.title}", it.post.number) for it in posts if not it.answer.slug]
    return {
        "paths": {_md5(path[1:]): destination for path, destination in reversed(paths)},
        "letters": _by_letters([*paths, *guesses]),
    }


def _term(old: OldList) -> _Destination:
    term: dict[str, object] = {"taxonomy": old.term.taxonomy, "slug": encoded(old.slugs[-1])}
    if old.term.taxonomy is Taxonomy.CATEGORY:
        term |= {"post": old.post, "above": old.levels_above_post}
    return term


def _by_letters(paths: Iterable[tuple[str, _Destination]]) -> dict[str, _Destination]:
    """For an address in another case or punctuation, such as `+` for a space, unless two could be meant."""
    candidates: dict[str, list[_Destination]] = {}
    for path, destination in paths:
        letters = re.sub(r"[\W_]", "", path).encode().lower().decode()  # PHP lowers only ASCII too
        candidates.setdefault(_md5(letters), []).append(destination)
    return {key: found[0] for key, found in candidates.items() if found.count(found[0]) == len(found)}


def _start_of_marker(blog: str) -> str:
    """As it stands in a post: from the blog's name up to the post's number."""
    comment = opening_comment("", {"blog": blog, "post": 0})
    return comment[comment.index('"') : comment.rindex("0")]


def _as_data(values: Mapping[str, object]) -> bytes:
    """PHP neither runs nor shows what follows that call."""
    return f"<?php __halt_compiler();\n{json.dumps(values, separators=(',', ':'))}\n".encode()


def _in_gmt(date: datetime) -> str:
    return f"{date.astimezone(UTC):%Y-%m-%d %H:%M:%S}"


def _md5(text: str) -> str:
    return hashlib.md5(text.encode("utf-8", "replace"), usedforsecurity=False).hexdigest()
