"""What a post's files are called in the Media Library."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePosixPath

from migrator.model import MediaFile, PlannedPost, Status
from processors.characters import one_line

# What Tistory, a browser or Kakao's servers call a file whose own name was not kept.
_NAMELESS = re.compile(r"(img|image|inline|file)(_\d{1,3})?|[0-9a-f]{16,}")


def titled(files: Iterable[MediaFile], planned: PlannedPost) -> dict[str, MediaFile]:
    """By file name. No two titles are alike, or WordPress's importer would take one for a duplicate."""
    post_title = planned.post.title if planned.status is Status.PUBLISH else ""  # else it may be a secret
    by_name, times = {}, Counter[str]()
    for file in {file.name: file for file in files}.values():
        is_nameless = _NAMELESS.fullmatch(PurePosixPath(file.source.name).stem)
        title = one_line((is_nameless and post_title) or file.source.name)
        times[title.casefold()] += 1
        count = times[title.casefold()]
        by_name[file.name] = replace(file, title=title if count == 1 else f"{title} ({count})")
    return by_name
