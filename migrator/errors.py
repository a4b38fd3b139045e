"""The three ways in which work ends early. Anything else that is raised is a bug."""

import errno

from migrator.i18n import Message, _, note_text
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


def disk_trouble(error: OSError) -> str:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return note_text(
            Message("The disk is full; free some space. {remedy.then_run_again} {remedy.other_out}")
        )
    message = _("{path} cannot be used ({reason}); close programs that hold it, or choose another place.")
    return message.format(path=error.filename or _("A file"), reason=error.strerror or error)
