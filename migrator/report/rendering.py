"""Fills the templates, in the user's language and with everything escaped."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from migrator.disk import write_text
from migrator.i18n import N_, _, current_language, ngettext, note_text, title_of
from migrator.model import Outcome

_HERE = Path(__file__).parent

_LABELS = {
    "draft": N_("Draft"),
    "pending": N_("Pending"),
    "future": N_("Scheduled"),
    "private": N_("Private"),
    "publish": N_("Published"),
    "trash": N_("In the trash"),
    Outcome.PLANNED: N_("Planned"),
    Outcome.WRITTEN: N_("Written"),
    Outcome.CREATED: N_("Created"),
    Outcome.UPDATED: N_("Updated"),
    Outcome.UNCHANGED: N_("Unchanged"),
    Outcome.SKIPPED: N_("Skipped"),
    Outcome.FAILED: N_("Failed"),
}


def write_page(path: Path, template: str, **values: object) -> None:
    write_text(path, _environment().get_template(template).render(language=current_language(), **values))


def static(name: str) -> str:
    return (_HERE / "static" / name).read_text(encoding="utf-8")


def label(status_or_outcome: str) -> str:
    """A status that a plugin invented is shown as it is."""
    return _(_LABELS[status_or_outcome]) if status_or_outcome in _LABELS else status_or_outcome


def _in_single_quotes(markup: str) -> str:
    """Escapes only what such an attribute needs. Full escaping makes a post half as long again."""
    return markup.replace("&", "&amp;").replace("'", "&#39;")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_HERE / "templates"),
        extensions=["jinja2.ext.i18n"],
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(gettext=_, ngettext=ngettext, static=static)
    environment.filters.update(
        note_text=note_text, title_of=title_of, label=label, in_single_quotes=_in_single_quotes
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return environment
