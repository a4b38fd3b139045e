"""`tistory2wp extract`"""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Exit, Option

from migrator.cli import options
from migrator.cli.terminal import say, say_json, warn
from migrator.config.loading import require_online
from migrator.errors import UserError
from migrator.i18n import N_, _

HELP = N_(
    "Print the main text of a web page, without menus, ads or comments.\n\n"
    "Use it to rescue what an old post links to before the page disappears. Nothing is stored."
)
EXAMPLES = (
    "extract https://example.com/article",
    "extract https://example.com/article --format markdown --output article.md",
    "extract https://example.com/article --format json",
)


class TextFormat(StrEnum):
    TEXT = "text"
    MARKDOWN = "markdown"
    JSON = "json"


Url = Annotated[str, Argument(metavar="URL", help=N_("The address of the page."), show_default=False)]
TextFormats = Annotated[TextFormat, Option("--format", help=N_("How to write the result."))]
Output = Annotated[
    Path | None, Option("--output", metavar="FILE", help=N_("Save the result in this new file, as UTF-8."))
]


def extract(
    context: Context,
    url: Url,
    form: TextFormats = TextFormat.TEXT,
    output: Output = None,
    allow_hosts: options.AllowHosts = None,
    config: options.Config = None,
    lang: options.Lang = None,
) -> None:
    from migrator.extract import formats
    from migrator.extract.extraction import ErrorCode, Failure
    from migrator.extract.extractor import extract_article
    from migrator.web.client import WebClient

    settings = options.read_settings(context)
    require_online(settings)
    if output and output.exists():
        raise UserError(_("{path} already exists; choose another name for --output.").format(path=output))
    extraction = extract_article(url, WebClient.from_settings(settings))
    outcome = extraction.outcome
    if isinstance(outcome, Failure):
        if form is TextFormat.JSON:
            say_json(formats.as_json(extraction))
        else:
            warn("\n".join(filter(None, (formats.message_of(outcome), outcome.details))))
        raise Exit(2 if outcome.code is ErrorCode.INVALID_URL else 1)
    if form is TextFormat.JSON:
        text = json.dumps(formats.as_json(extraction), indent=2, ensure_ascii=not output)
    else:
        text = formats.as_markdown(outcome) if form is TextFormat.MARKDOWN else formats.as_text(outcome)
    if output:
        output.write_text(f"{text}\n", encoding="utf-8")
        say(_("Saved in {path}.").format(path=output))
    else:
        say(text)
