"""The words for a run's results, which the terminal and the pages share."""

import re
from collections.abc import Mapping
from urllib.parse import unquote

from migrator.i18n import N_, _, note_text
from migrator.model import Outcome
from processors.characters import printable
from processors.notes import Note

HIDDEN_ON_TISTORY = "hidden-on-tistory"

_LABELS = {
    "draft": N_("Draft"),
    "pending": N_("Pending"),
    "future": N_("Scheduled"),
    "private": N_("Private"),
    "publish": N_("Published"),
    "trash": N_("In the trash"),
    HIDDEN_ON_TISTORY: N_("Not public on Tistory"),
    Outcome.PLANNED: N_("Planned"),
    Outcome.WRITTEN: N_("Written"),
    Outcome.CREATED: N_("Created"),
    Outcome.UPDATED: N_("Updated"),
    Outcome.UNCHANGED: N_("Unchanged"),
    Outcome.SKIPPED: N_("Skipped"),
    Outcome.FAILED: N_("Failed"),
}
_FORECASTS = {
    Outcome.CREATED: N_("Would be created"),
    Outcome.UPDATED: N_("Would be updated"),
    Outcome.UNCHANGED: N_("Would stay unchanged"),
    Outcome.SKIPPED: N_("Would be skipped"),
}
_COUNTED = {
    Outcome.PLANNED: N_("{count} planned"),
    Outcome.WRITTEN: N_("{count} written"),
    Outcome.CREATED: N_("{count} created"),
    Outcome.UPDATED: N_("{count} updated"),
    Outcome.UNCHANGED: N_("{count} unchanged"),
    Outcome.SKIPPED: N_("{count} skipped"),
    Outcome.FAILED: N_("{count} failed"),
}
_LONG_ADDRESS = re.compile(r"""(https?://[^\s<>"]{50,}(?<![.,;:)']))""")
_SHORTENED_TO = 45


def label(state: str) -> str:
    """For a status or an outcome. A status that a plugin invented is shown as it is."""
    return _(_LABELS[state]) if state in _LABELS else state


def forecast_label(outcome: Outcome) -> str:
    return _(_FORECASTS[outcome]) if outcome in _FORECASTS else label(outcome)


def outcomes_text(counts: Mapping[Outcome, int]) -> str:
    return ", ".join(
        _(text).format(count=counts[each]) for each, text in _COUNTED.items() if counts.get(each)
    )


def note_pieces(note: Note) -> list[tuple[str, str | None]]:
    """The note in pieces. A long address is a piece of its own, cut short and paired with the whole."""
    pieces = enumerate(_LONG_ADDRESS.split(note_text(note)))
    return [(_shortened(text), text) if index % 2 else (text, None) for index, text in pieces if text]


def _shortened(address: str) -> str:
    return printable(unquote(address.partition("://")[2]))[:_SHORTENED_TO] + "…"
