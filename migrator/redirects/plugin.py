"""Packs the WordPress plugin in this folder, together with what it must know of one blog."""

import hashlib
import json
import re
import zipfile
from collections.abc import Iterable, Sequence
from datetime import UTC
from importlib.resources import files
from pathlib import Path

from migrator.disk import whole_file
from migrator.model import PlannedPost, Taxonomy
from migrator.redirects.old_addresses import OldList, old_paths
from migrator.sync.marker import KEY
from migrator.sync.slugs import encoded
from processors.blocks.markup import opening_comment

PLUGIN = "tistory-redirects"
PLUGIN_FILE = f"{PLUGIN}.zip"

_Destination = int | dict[str, object]  # a post's number, or a category or tag


def write_plugin(path: Path, blog: str, posts: Sequence[PlannedPost], lists: Sequence[OldList]) -> None:
    """`posts` have any status, since the plugin looks at that on each request."""
    data = json.dumps(_data(blog, posts, lists), separators=(",", ":"))
    contents = {
        f"{PLUGIN}.php": files("migrator.redirects").joinpath(f"{PLUGIN}.php").read_bytes(),
        "addresses.php": f"<?php __halt_compiler();\n{data}\n".encode(),  # PHP neither runs nor shows it
    }
    with whole_file(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        for name, content in contents.items():
            entry = zipfile.ZipInfo(f"{PLUGIN}/{name}")
            entry.create_system, entry.external_attr = 3, 0o100644 << 16  # as on Unix, readable by all
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)


def _data(blog: str, posts: Sequence[PlannedPost], lists: Sequence[OldList]) -> dict[str, object]:
    """Holds no title or slug of a post, which may be private: paths are hashed, and posts go by number."""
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
        "mark": _start_of_marker(blog),
        "dates": {it.post.number: f"{it.post.date.astimezone(UTC):%Y-%m-%d %H:%M:%S}" for it in posts},
        "paths": {_key(path[1:]): destination for path, destination in reversed(paths)},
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
        candidates.setdefault(_key(letters), []).append(destination)
    return {key: found[0] for key, found in candidates.items() if found.count(found[0]) == len(found)}


def _start_of_marker(blog: str) -> str:
    """As it stands in a post, up to the post's number."""
    comment = opening_comment("", {KEY: {"blog": blog, "post": 0}})
    return comment[comment.index('"') : comment.rindex("0")]


def _key(path: str) -> str:
    return hashlib.md5(path.encode("utf-8", "replace"), usedforsecurity=False).hexdigest()
