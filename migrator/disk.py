"""Files that appear whole or not at all, even while a browser or a virus scanner has them open.

Windows refuses to replace or delete a file that another program holds, which it mostly does for a moment.
"""

import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO

from migrator.model import SourceFile

PARTIAL_SUFFIX = ".part"
_REPLACED_SUFFIX = ".old"
_PAUSES_IN_SECONDS = (0.05, 0.1, 0.2, 0.4, 0.75, 1.5)


@contextmanager
def whole_file(path: Path) -> Iterator[IO[bytes]]:
    if not path.parent.is_dir():
        path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(path.name + PARTIAL_SUFFIX)
    try:
        with unfinished.open("wb") as stream:
            yield stream
        move(unfinished, path)
    except BaseException:
        discard(unfinished)
        raise


def write_text(path: Path, text: str) -> None:
    with whole_file(path) as stream:
        stream.write(text.encode("utf-8", "replace"))


def write_source(path: Path, source: SourceFile) -> None:
    with source.open() as content, whole_file(path) as stream:
        shutil.copyfileobj(content, stream)


def move(source: Path, target: Path) -> None:
    """An error names `target`, since `source` is a temporary file that the user will not find."""
    _once_released(target, lambda: source.replace(target))


def remove(path: Path) -> None:
    _once_released(path, lambda: path.unlink(missing_ok=True))


def discard(path: Path) -> None:
    """For a file that does no harm if it stays."""
    with suppress(OSError):
        path.unlink()


def replace_together(old: Iterable[Path], unfinished: Iterable[Path]) -> None:
    """Swaps one set of files for another, or leaves the old set. At no moment are the two mixed."""
    set_aside = {path: path.with_name(path.name + _REPLACED_SUFFIX) for path in sorted(old)}
    with ExitStack() as undo:
        for path, aside in set_aside.items():
            _once_released(path, partial(path.replace, aside))
            undo.callback(move, aside, path)
        for path in unfinished:
            move(path, path.with_suffix(""))
            undo.callback(remove, path.with_suffix(""))
        undo.pop_all()
    for aside in set_aside.values():
        discard(aside)


def _once_released(path: Path, action: Callable[[], object]) -> None:
    for pause in (*_PAUSES_IN_SECONDS, None):
        try:
            action()
            return
        except OSError as error:
            if not (pause and isinstance(error, PermissionError)):
                raise OSError(error.errno, error.strerror, str(path)) from error
            time.sleep(pause)
