"""`preview/`: a page for each post, with the original beside the result."""

import json
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from html import escape
from itertools import pairwise
from pathlib import Path
from secrets import token_hex

from migrator.disk import discard, write_source, write_text
from migrator.files.naming import FOLDER
from migrator.i18n import _
from migrator.model import GUESTBOOK_NUMBER, KOREAN_TIME, Comment, MediaFile
from migrator.report.inert import inert
from migrator.report.model import Commands, PostReport
from migrator.report.rendering import static, write_page

_UPLOADED = re.compile(rf'"https?://[^"]*/{FOLDER}/[0-9a-f]/')
# WordPress makes this setting a class only when it shows the post.
_JUSTIFIED = re.compile(r'("justifyContent":"(\w+)"[^>]*-->\s*<div class=")')
_PAGE_NAME = re.compile(r"\d+\.html(?:\.part)?")


class Preview:
    def __init__(
        self, folder: Path, commands: Commands | None, numbers: Collection[int], *, dry_run: bool
    ) -> None:
        """`numbers` are the posts that will have a page, each of which leads to its neighbours."""
        self.numbers = frozenset(numbers)
        self._previous = {after: before for before, after in pairwise(sorted(numbers))}
        self._next = dict(pairwise(sorted(numbers)))
        self._dry_run = dry_run
        self._folder = folder / "preview"
        self._files = self._folder / "files"
        self._commands = commands
        self._page_names: set[str] = set()
        self._file_names: set[str] = set()
        self._files.mkdir(parents=True, exist_ok=True)
        self._run, self._made = token_hex(4), datetime.now().astimezone()
        # Pages of earlier runs load this style sheet too, which is how they learn that they are out of date.
        warning = json.dumps(
            _("This preview is from an earlier run, and may be out of date."), ensure_ascii=False
        )
        outdated = f'.preview:not([data-run="{self._run}"])::before {{ content: {warning}; }}\n'
        write_text(self._folder / "page.css", static("page.css") + outdated)
        write_text(self._folder / "post.css", static("post.css"))

    def add(
        self,
        post: PostReport,
        original: str,
        result: str,
        files: Mapping[str, MediaFile],
        on_disk: Callable[[MediaFile], Path | None],
        comments: Sequence[Comment] = (),
    ) -> None:
        """`files` is keyed by address as `original` spells it. `result` may have them anywhere."""
        local: dict[str, str] = {}
        for address, file in files.items():
            copy = f"files/{file.name}"
            local[address] = local[copy] = copy
            if file.name not in self._file_names:
                self._store(file, on_disk(file))
        panes = {} if post.number == GUESTBOOK_NUMBER else {"original": inert(original, local)}
        result = _JUSTIFIED.sub(r"\1is-content-justification-\2 ", result)
        panes["result"] = inert(_UPLOADED.sub(r'"files/', result), local) + _thread(comments)
        self.add_page(post, panes)

    def add_page(self, post: PostReport, panes: Mapping[str, str]) -> None:
        """A post that could not be converted has no panes, only its notes."""
        write_page(
            self._folder / f"{post.number}.html",
            "preview.html",
            post=post,
            panes=panes,
            previous=self._previous.get(post.number),
            following=self._next.get(post.number),
            dry_run=self._dry_run,
            run=self._run,
            made=self._made,
            commands=self._commands,
        )
        self._page_names.add(f"{post.number}.html")

    def finish(self) -> None:
        """Removes what an earlier run wrote and this one did not."""
        for path in self._folder.iterdir():
            if _PAGE_NAME.fullmatch(path.name) and path.name not in self._page_names:
                discard(path)
        for path in self._files.iterdir():
            if path.name not in self._file_names and path.is_file():
                discard(path)

    def _store(self, file: MediaFile, existing: Path | None) -> None:
        path = self._files / file.name
        if existing:
            discard(path)
            with suppress(OSError):  # FAT and network drives have no hard links
                path.hardlink_to(existing)
        if not path.exists():  # the name holds a hash, so an earlier run's copy is still right
            write_source(path, file.source)
        self._file_names.add(file.name)


def _thread(comments: Sequence[Comment]) -> str:
    """Each reply stands under the comment that it answers."""
    entries = "".join(
        f'<article class="{"reply" if comment.parent_id else ""}"><b>{escape(comment.author)}</b>'
        f"<time>{comment.date.astimezone(KOREAN_TIME):%Y-%m-%d %H:%M}</time>"
        f"<p>{escape(comment.text)}</p></article>"
        for comment in sorted(comments, key=lambda each: (each.parent_id or each.id, each.id))
    )
    return entries and f'<section class="comments">{entries}</section>'
