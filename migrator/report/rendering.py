"""Fills the templates, in the user's language and with everything escaped."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined

from migrator import __version__
from migrator.disk import write_text
from migrator.i18n import _, current_language, ngettext, title_of
from migrator.report.phrases import label, note_pieces, outcomes_text
from migrator.wording import size

_HERE = Path(__file__).parent


def write_page(path: Path, template: str, **values: object) -> None:
    write_text(path, _environment().get_template(template).render(language=current_language(), **values))


def static(name: str) -> str:
    return (_HERE / "static" / name).read_text(encoding="utf-8")


def in_single_quotes(markup: str) -> str:
    """Escapes only what such an attribute needs. Full escaping makes a post half as long again."""
    return markup.replace("&", "&amp;").replace("'", "&#39;")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_HERE / "templates"),
        bytecode_cache=FileSystemBytecodeCache(pattern=f"tistory2wp-{__version__}-%s.cache"),
        extensions=["jinja2.ext.i18n"],
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(gettext=_, ngettext=ngettext, static=static)
    environment.filters.update(
        {
            each.__name__: each
            for each in (in_single_quotes, label, note_pieces, outcomes_text, size, title_of)
        }
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return environment
