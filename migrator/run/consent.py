"""What the user must have been told, and have agreed to, before anything changes."""

from collections.abc import Sequence

from migrator.config.settings import Settings, StatusChoice
from migrator.errors import UserError
from migrator.i18n import _
from migrator.model import PlannedPost, Status
from migrator.run.front_end import FrontEnd


def require_consent(front: FrontEnd, question: str) -> None:
    if not front.confirm(question):
        raise UserError(_("Cancelled. Nothing was changed."))


def require_consent_to_migrate(settings: Settings, posts: Sequence[PlannedPost], front: FrontEnd) -> None:
    """Import files change nothing by themselves, so they need consent only if they publish blindly."""
    publishes_blindly = settings.status is StatusChoice.PUBLISH
    if publishes_blindly:
        message = _(
            "Careful: a backup holds your private and protected posts with no mark on them. "
            "--status publish makes every post public unless the old blog showed it to be private."
        )
        front.tell(message)
    if settings.is_live and any(planned.status is Status.PUBLISH for planned in posts):
        warn_of_pings(front)
    if settings.is_live or publishes_blindly:
        require_consent(front, _("Go on?"))


def warn_of_pings(front: FrontEnd) -> None:
    message = _(
        "Publishing makes WordPress notify every site that a post links to, and plugins such as Jetpack "
        "mail your subscribers. First untick the first box under Settings > Discussion, and pause such "
        "plugins."
    )
    front.tell(message)
