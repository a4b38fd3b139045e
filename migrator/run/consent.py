"""What the user must have been told, and have agreed to, before anything changes."""

from migrator.errors import UserError
from migrator.i18n import Message
from migrator.run.front_end import FrontEnd
from processors.notes import Note


def require_consent(front: FrontEnd, question: Note | str) -> None:
    if not front.confirm(question):
        raise UserError(Message("Cancelled. Nothing was changed."))


def warn_of_blind_publishing(front: FrontEnd) -> None:
    message = Message(
        "Careful: a backup holds your private and protected posts with no mark on them. Your choice makes "
        "every post that is moved now public, unless the old blog showed it to be private."
    )
    front.tell(message)


def warn_of_pings(front: FrontEnd) -> None:
    message = Message(
        "Publishing makes WordPress notify every site that a post links to. Plugins such as Jetpack mail "
        "your subscribers, and Rank Math announces each post to search engines at once (IndexNow). First "
        "untick the first box under Settings > Discussion, and pause such plugins."
    )
    front.tell(message)
