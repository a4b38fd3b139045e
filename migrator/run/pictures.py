"""The stages that concern a run's files: shrinking the pictures, and telling how much space they take."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from migrator.backup.layout import READ_ERRORS
from migrator.files.naming import content_hash, hash_of, is_shrunk
from migrator.i18n import Message, _
from migrator.inputs import Inputs
from migrator.model import PlannedPost, SourceFile
from migrator.run.front_end import FrontEnd, cancellable_progress
from migrator.wording import size
from processors.notes import Note, NoteKind

SPACE_NEEDED = NoteKind(
    "SpaceNeeded",
    "The files hold {size}. In the Media Library, WordPress's smaller copies of each picture come on top.",
    False,
)
SHRINKING_WOULD_SAVE = NoteKind(
    "ShrinkingWouldSave",
    "Pictures of over 500 KB: {count}, with {size} in all. {remedy.shrink_pictures}",
    False,
)

_HEAVY_BYTES = 500_000
_STILL_PICTURES = (".jpg", ".jpeg", ".jfif", ".png", ".bmp", ".tif", ".tiff", ".heic")


def shrink_pictures(inputs: Inputs, posts: Sequence[PlannedPost], front: FrontEnd) -> None:
    """Ahead of the conversion, which goes a post at a time and could keep only one core busy."""
    if inputs.settings.shrink_pictures:
        with cancellable_progress(front, _("Shrinking pictures")) as advance:
            inputs.finder.shrink_ahead((planned.post.number for planned in posts), advance)


def warn_if_shrinking_changed(inputs: Inputs, addresses: Iterable[str], front: FrontEnd) -> None:
    """Perhaps the option was forgotten. `addresses` are of the files in posts that this run may update."""
    shown = set(addresses)
    if not inputs.settings.shrink_pictures:
        if any(map(is_shrunk, shown)):
            message = Message(
                "The site's posts have shrunk pictures, and this run replaces them with the originals. "
                "{remedy.shrink_pictures}"
            )
            front.tell(message, is_warning=True)
    elif full_size := {hash_of(address) for address in shown if not is_shrunk(address)}:
        count = sum(not full_size.isdisjoint(hashes) for hashes in inputs.finder.hashes_before_shrinking())
        if count:
            message = Message(
                "Pictures that are on the site at full size, and go up again shrunk: {count}. The earlier "
                "files stay in the Media Library, so this frees no space until you delete them.",
                count=count,
            )
            front.tell(message, is_warning=True)


def space_notes(inputs: Inputs, sources: Iterable[SourceFile]) -> list[Note]:
    files = list(_distinct(sources))
    notes = [SPACE_NEEDED(size=size(sum(file.size for file in files)))] if files else []
    heavy = [it.size for it in files if it.size > _HEAVY_BYTES and it.name.lower().endswith(_STILL_PICTURES)]
    if heavy and not inputs.settings.shrink_pictures:
        notes.append(SHRINKING_WOULD_SAVE(count=len(heavy), size=size(sum(heavy))))
    return notes


def _distinct(sources: Iterable[SourceFile]) -> Iterator[SourceFile]:
    """Equal files are stored once. Only those of one size need reading to tell."""
    by_size = defaultdict[int, list[SourceFile]](list)
    for source in sources:
        by_size[source.size].append(source)
    for group in by_size.values():
        with suppress(*READ_ERRORS):
            group = list({content_hash(source): source for source in group}.values()) if group[1:] else group
        yield from group
