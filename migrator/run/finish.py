"""Makes the site her blog: its name, its menu and its lists of posts. It contacts nothing but the site."""

import threading
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from functools import partial
from itertools import groupby
from pathlib import Path

import msgspec

from migrator.config.settings import Settings
from migrator.disk import whole_file
from migrator.errors import UserError
from migrator.i18n import Message, _, note_text
from migrator.run.consent import require_consent
from migrator.run.front_end import FrontEnd
from migrator.run.live_site import log_in
from migrator.text import digest
from migrator.tistory.profile import BlogProfile, load_profile
from migrator.wordpress.errors import REFUSALS, TransientError
from migrator.wordpress.findings import SiteNotReadyError
from migrator.wordpress.look import Part, Subject, read_look
from migrator.wordpress.retry import retrying
from migrator.wordpress.site import Site
from migrator.workspace import STATE_FILE, Workspace, open_workspace
from processors.notes import Note

Ask = Callable[[Note], bool]

JOURNAL_FILE = "finish.json"
_ICON_FILE = "site-icon.png"

# What each subject is called, and where she can set it by hand.
_WORDS = {
    Subject.NAME: (Message("Site title"), Message("Settings > General")),
    Subject.TAGLINE: (Message("Tagline"), Message("Settings > General")),
    Subject.AUTHOR: (Message("Author's name"), Message("Users > Profile > Nickname and Display name")),
    Subject.ICON: (Message("Site icon"), Message("Settings > General")),
    Subject.MENU: (
        Message("Menu of categories and pages"),
        Message("Appearance > Menus, or Appearance > Editor > Navigation"),
    ),
    Subject.LISTS: (
        Message("Excerpts in lists of posts"),
        Message("Appearance > Customize, or Appearance > Editor > Templates"),
    ),
    Subject.FOOTER: (
        Message("Footer without dead links"),
        Message("Appearance > Widgets, or Appearance > Editor > Patterns > Footer"),
    ),
    Subject.HIGHLIGHTER: (
        Message("Colours for code"),
        Message("Plugins > Add Plugin > Syntax-highlighting Code Block"),
    ),
}
_DESIGN = (Subject.MENU, Subject.LISTS, Subject.FOOTER)


def finish(settings: Settings, front: FrontEnd, *, ask: Ask | None = None) -> bool:
    """Returns whether the site did all that it was asked to.

    `ask` puts the questions that consent to the whole does not answer. Without it their answer is no.
    """
    if not (settings.out / STATE_FILE).is_file():
        raise UserError(Message("{path} holds no migration, so move the posts first.", path=settings.out))
    with open_workspace(settings.out, verbose=front.verbose) as workspace, ExitStack() as stack:
        profile = load_profile(workspace.folder)
        if not profile.read_at:
            front.tell(Message("The old blog's home page was never read, so its name is not known."))
        try:
            site = stack.enter_context(log_in(settings, front))
        except SiteNotReadyError:
            if not settings.is_live:  # her site may let no program in
                _tell_steps_by_hand(Subject, profile, workspace.folder, front)
            raise
        return _set_up(site, profile, workspace.folder, front, ask)


def _set_up(site: Site, profile: BlogProfile, out: Path, front: FrontEnd, ask: Ask | None) -> bool:
    journal = _Journal(out, site)
    parts, by_hand = read_look(site, profile)
    due = [part for part in parts if journal.is_due(part)]
    changes = [part for part in due if part.is_default or journal.entry_of(part)]
    if changes:
        front.tell(Message("This will be set on the site:"))
        for subject, same in groupby(changes, lambda part: part.subject):
            front.tell(_line(subject, ", ".join(part.summary for part in same if part.summary)))
        require_consent(front, _("Go on?"))
    # What she chose herself is hers: another name is only offered, and another design not even that.
    hers = [part for part in due if part not in changes]
    changes += [it for it in hers if it.subject not in _DESIGN and ask and ask(_question_about(it))]
    by_hand |= {part.subject for part in hers if part not in changes}

    refused: set[Subject] = set()
    for part in changes:
        if part.subject not in refused and not _change(part, journal, front):
            refused.add(part.subject)
    _tell_steps_by_hand(by_hand | refused, profile, out, front)
    if not changes:
        front.tell(Message("There is nothing to change. {remedy.go_live}"))
    elif not refused:
        front.tell(Message("The site is set up: {url} {remedy.go_live}", url=site.url))
    return not refused


def changes_to_undo(site: Site, workspace: Workspace) -> list[tuple[str, Callable[[], object]]]:
    """A name and a request for each thing that `finish` set and that she has not changed since."""
    journal = _Journal(workspace.folder, site)
    if not journal.entries:
        return []
    parts, _out_of_reach = read_look(site, BlogProfile())
    return [
        (note_text(_WORDS[part.subject][0]), partial(journal.restore, part, entry.before))
        for part in parts
        if (entry := journal.entry_of(part))
    ]


def _question_about(part: Part) -> Note:
    if part.subject is Subject.HIGHLIGHTER:
        return Message(
            "Your posts hold code. Install the free plugin Syntax-highlighting Code Block from "
            "wordpress.org, which colours it and changes no post?"
        )
    if part.subject is Subject.ICON:
        return Message("The site has an icon. Replace it with the old blog's?")
    name = _WORDS[part.subject][0]
    return Message('{name} is "{now}". Change it to "{old}"?', name=name, now=part.value, old=part.wanted)


def _change(part: Part, journal: "_Journal", front: FrontEnd) -> bool:
    try:
        journal.write(part)
    except (*REFUSALS, TransientError) as error:
        name = _WORDS[part.subject][0]
        refusal = Message("The site refused to change {name}: {reason}", name=name, reason=str(error))
        front.tell(refusal, is_warning=True)
        return False
    return True


def _tell_steps_by_hand(
    subjects: Iterable[Subject], profile: BlogProfile, out: Path, front: FrontEnd
) -> None:
    values = {
        Subject.NAME: profile.name,
        Subject.TAGLINE: profile.tagline,
        Subject.AUTHOR: profile.author,
        Subject.ICON: str(out / _ICON_FILE) if profile.icon else "",
    }
    steps = [subject for subject in Subject if subject in subjects and values.get(subject) != ""]
    if steps:
        front.tell(Message("These stay as they are. If you want them, an Administrator can set them:"))
    if Subject.ICON in steps:
        with whole_file(out / _ICON_FILE) as file:
            file.write(profile.icon)
    for subject in steps:
        front.tell(
            Message("{line} ({path})", line=_line(subject, values.get(subject, "")), path=_WORDS[subject][1])
        )


def _line(subject: Subject, detail: str) -> Note:
    name = _WORDS[subject][0]
    return (
        Message("- {name}: {detail}", name=name, detail=detail) if detail else Message("- {name}", name=name)
    )


class _Entry(msgspec.Struct, frozen=True):
    site: str
    key: str
    before: str
    sent: str
    stored: str
    """Digests of the value that was sent, and of what WordPress made of it."""


class _Entries(msgspec.Struct):
    entries: list[_Entry]
    format: int = 1


class _Journal:
    """Makes changes, and keeps what each replaced. A part is ours while it holds a value that we wrote."""

    def __init__(self, folder: Path, site: Site) -> None:
        self._path = folder / JOURNAL_FILE
        self._site = site
        self._lock = threading.Lock()
        try:
            self.entries = msgspec.json.decode(self._path.read_bytes(), type=_Entries).entries
        except (FileNotFoundError, msgspec.DecodeError):  # then everything counts as hers, and stays
            self.entries = []

    def entry_of(self, part: Part) -> _Entry | None:
        """A design is known again after the site's address has changed. A name could be a coincidence."""
        same = [it for it in self.entries if (it.key, it.stored) == (part.key, digest(part.value))]
        here = [it for it in same if it.site == self._site.url]
        return next(reversed(here or (same if part.subject in _DESIGN else [])), None)

    def is_due(self, part: Part) -> bool:
        entry = self.entry_of(part)
        return part.wanted not in ("", part.value) and not (entry and entry.sent == digest(part.wanted))

    def write(self, part: Part) -> None:
        earlier = self.entry_of(part)
        before = earlier.before if earlier else part.value
        entry = partial(_Entry, self._site.url, part.key, before, digest(part.wanted))
        self._save([*self.entries, entry(digest(part.wanted))])  # first, in case the reply never comes
        stored = retrying(self._site.connection, partial(part.write, part.wanted), retries=2)
        self._save([*self.entries, entry(digest(stored))])

    def restore(self, part: Part, before: str) -> None:
        retrying(self._site.connection, partial(part.write, before))
        with self._lock:
            self._save([it for it in self.entries if (it.site, it.key) != (self._site.url, part.key)])

    def _save(self, entries: list[_Entry]) -> None:
        self.entries = list(dict.fromkeys(entries))
        with whole_file(self._path) as file:
            file.write(msgspec.json.format(msgspec.json.encode(_Entries(self.entries))))
