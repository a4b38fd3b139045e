"""The stages that concern a run's pictures: shrinking them, and telling how much space they need."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from migrator.files.naming import hash_of, original_hash_of
from migrator.files.shrinking import CACHE, Shrinker
from migrator.i18n import _
from migrator.inputs import Inputs
from migrator.model import PlannedPost, SourceFile
from migrator.run.front_end import FrontEnd, cancellable_progress
from migrator.wording import size
from processors.notes import Note, NoteKind

if TYPE_CHECKING:
    from migrator.copies.holdings import Holdings
    from migrator.files.space import Space

SPACE_NEEDED = NoteKind(
    "SpaceNeeded", "The files hold {size}; allow about {disk} of disk on your host.", False
)
SHRINKING_WOULD_SAVE = NoteKind(
    "ShrinkingWouldSave", "With --shrink-pictures they would take about {disk}, which saves {saved}.", False
)

_WORTH_SAVING = 100_000


def shrink_pictures(inputs: Inputs, posts: Sequence[PlannedPost], front: FrontEnd) -> None:
    """Ahead of the conversion, which goes a post at a time and could keep only one core busy."""
    if shrinker := inputs.finder.shrinker:
        with cancellable_progress(front, _("Shrinking pictures")) as advance:
            shrinker.shrink_ahead(inputs.finder.in_folders(it.post.number for it in posts), advance)


def warn_of_replaced_pictures(
    inputs: Inputs, posts: Sequence[PlannedPost], holdings: "Holdings", front: FrontEnd
) -> None:
    """Shrinking was switched on or off since the last run, perhaps because an option was forgotten."""
    copies = filter(None, (holdings.copies.get(planned.post.number) for planned in posts))
    shown = {file_hash for copy in copies if not copy.is_edited for file_hash in copy.mentions.hashes}
    shrunk = {it.hash for it in holdings.inventory.media if hash_of(it.url) != original_hash_of(it.url)}
    if shrinker := inputs.finder.shrinker:
        if originals := shown.intersection(map(original_hash_of, shrinker.result_names())):
            message = _(
                "Pictures that are on the site at full size, and go up again shrunk: {count}. The earlier "
                "files stay in the Media Library, so this frees no space until you delete them."
            )
            front.tell(message.format(count=len(originals)), is_warning=True)
    elif shown & shrunk:
        message = _(
            "The site's posts have shrunk pictures. Without --shrink-pictures, this run replaces them with "
            "the originals."
        )
        front.tell(message, is_warning=True)


def space_for_posts(inputs: Inputs, posts: Sequence[PlannedPost], front: FrontEnd) -> "Space":
    """Before the conversion, when only the files in the backup are known."""
    return _measure(inputs.finder.as_they_will_travel(it.post.number for it in posts), front, in_library=True)


def space_after_dry_run(inputs: Inputs, uploaded: Collection[str | None], front: FrontEnd) -> "Space":
    """It has met the very files, downloaded ones too. `uploaded` are the hashes of those on the site."""
    settings = inputs.settings
    new = [file.source for name, file in inputs.finder.loaded.items() if hash_of(name) not in uploaded]
    trial = None if inputs.finder.shrinker else Shrinker(settings.out / CACHE, settings.max_picture_width)
    return _measure(new, front, in_library=settings.is_live or bool(settings.media_url), trial=trial)


def notes_on(space: "Space") -> list[Note]:
    notes = (
        [SPACE_NEEDED(size=size(space.file_bytes), disk=size(space.disk_bytes))] if space.file_bytes else []
    )
    if (shrunk := space.disk_bytes_if_shrunk) is not None and space.disk_bytes - shrunk >= _WORTH_SAVING:
        notes.append(SHRINKING_WOULD_SAVE(disk=size(shrunk), saved=size(space.disk_bytes - shrunk)))
    return notes


def _measure(
    files: Sequence[SourceFile], front: FrontEnd, *, in_library: bool, trial: Shrinker | None = None
) -> "Space":
    from migrator.files.space import space_needed

    with cancellable_progress(front, _("Measuring pictures")) as advance:
        return space_needed(files, in_library=in_library, trial=trial, on_progress=advance)
