"""The three ways in which work ends early. Anything else that is raised is a bug."""

import errno

from migrator.i18n import N_, Message, _, note_text
from processors.notes import Note


class UserError(Exception):
    """The command cannot start. The message names the cause and the way out."""

    exit_code = 2

    def __init__(self, message: Note | str) -> None:
        super().__init__(message)
        self.message = message

    def __str__(self) -> str:
        return note_text(self.message)


class RunStoppedError(UserError):
    """The command cannot go on, and the same command will resume it."""

    exit_code = 1


class PostError(Exception):
    """One post cannot be moved. The rest go on."""

    def __init__(self, note: Note) -> None:
        super().__init__(note.kind.name)
        self.note = note


_FULL = N_("The disk is full; free some space. {remedy.then_run_again} {remedy.other_out}")
_LOCKED = N_(
    "{path} cannot be used: it is open or protected. Close programs that hold it, or choose another place."
)
_GONE = N_("{path} is not there any more. If it was on a USB or network drive, connect that again.")
_DISK_TROUBLES = {
    errno.ENOSPC: _FULL,
    errno.EDQUOT: _FULL,
    errno.EACCES: _LOCKED,
    errno.EPERM: _LOCKED,
    errno.EROFS: _LOCKED,
    errno.ENOENT: _GONE,
    errno.ENAMETOOLONG: N_("{path} is too long a name for this disk; choose a folder with a shorter one."),
}


def disk_trouble(error: OSError) -> str:
    """The system's own words, which are often English, serve only for what is rare."""
    rare = N_("{path} cannot be used ({reason}); close programs that hold it, or choose another place.")
    text = _DISK_TROUBLES.get(error.errno or 0, rare)
    return note_text(Message(text, path=error.filename or _("A file"), reason=error.strerror or error))
