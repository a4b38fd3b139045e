"""The options that commands share: from a command line to settings, and back to one for the user to copy."""

from collections.abc import Iterator
from dataclasses import fields
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from migrator.config.loading import load_file, load_settings
from migrator.config.settings import Bookmarks, Language, RemotePictures, Route, Settings, StatusChoice
from migrator.i18n import N_, use_language
from migrator.invocation import program, shell_word
from migrator.report.model import Commands

Config = Annotated[
    Path | None,
    Option("--config", metavar="FILE", help=N_("Read settings from this file instead of tistory2wp.toml.")),
]
Lang = Annotated[
    Language | None, Option("--lang", help=N_("The language of messages; by default the system's."))
]
Yes = Annotated[bool, Option("--yes", "-y", help=N_("Answer yes instead of asking."))]
WhichBlog = Annotated[
    list[str] | None,
    Option(
        "--blog", metavar="NAME", help=N_("Which Tistory blog's posts, if the site has taken in several.")
    ),
]
Refresh = Annotated[bool, Option("--refresh", help=N_("Fetch again what earlier runs have stored."))]
Posts = Annotated[
    list[str] | None,
    Option("--post", metavar="N", help=N_("Only this post or range, such as 12 or 30-45. May be repeated.")),
]


class ResultFormat(StrEnum):
    TEXT = "text"
    JSON = "json"


ResultFormats = Annotated[ResultFormat, Option("--format", help=N_("How to write the result."))]
Port = Annotated[
    int,
    Option("--port", metavar="N", min=0, max=65535, help=N_("The port to listen on; 0 takes any free one.")),
]


# The options that a command takes by naming them. Most only give the setting of that name.
SHARED = {
    "backup": Annotated[
        list[Path] | None,
        Argument(metavar="BACKUP", help=N_("The zip from Tistory, its unpacked folder, or several parts.")),
    ],
    "site": Annotated[
        str | None, Option("--site", metavar="URL", help=N_("The address of your WordPress site."))
    ],
    "user": Annotated[str | None, Option("--user", metavar="NAME", help=N_("Your WordPress user name."))],
    "to": Annotated[
        Route | None,
        Option(
            "--to", metavar="rest|xmlrpc", help=N_("How to reach the site; by default REST, then XML-RPC.")
        ),
    ],
    "blog": Annotated[
        list[str] | None,
        Option(
            "--blog",
            metavar="URL",
            help=N_(
                "An address of the old blog. Repeat it for each one; by default the backup's name gives it."
            ),
        ),
    ],
    "out": Annotated[
        Path | None,
        Option(
            "--out",
            metavar="DIR",
            help=N_("The folder for results, reports and saved state; by default out."),
        ),
    ],
    "offline": Annotated[
        bool | None,
        Option("--offline/--online", help=N_("Contact nothing but your WordPress site."), show_default=False),
    ],
    "status": Annotated[
        StatusChoice | None,
        Option("--status", help=N_("The status that posts get. By default (auto) it follows the old blog.")),
    ],
    "bookmarks": Annotated[
        Bookmarks | None,
        Option(
            "--bookmarks", help=N_("Draw link cards from the linked page (the default) or from the backup.")
        ),
    ],
    "remote_pictures": Annotated[
        RemotePictures | None,
        Option("--remote-pictures", help=N_("Which pictures to download from the web; by default Kakao's.")),
    ],
    "media_url": Annotated[
        str | None,
        Option(
            "--media-url",
            metavar="URL",
            help=N_(
                "A web folder from which the importer downloads pictures into the Media Library (wxr only)."
            ),
        ),
    ],
    "strip_location": Annotated[
        bool | None,
        Option("--strip-location", help=N_("Remove GPS coordinates from photos, as is the default.")),
    ],
    "shrink_pictures": Annotated[
        bool | None,
        Option("--shrink-pictures", help=N_("Make pictures narrower and lighter, without location.")),
    ],
    "workers": Annotated[
        int | None, Option("--workers", metavar="N", help=N_("Connections at once; by default 4."))
    ],
    "allow_hosts": Annotated[
        list[str] | None,
        Option(
            "--allow-host",
            metavar="HOST",
            help=N_("Allow fetching from this private address. May be repeated."),
        ),
    ],
    "yes": Yes,
    "verbose": Annotated[
        bool | None, Option("--verbose", "-v", help=N_("Show every note, and log the stack of each error."))
    ],
    "config": Config,
    "lang": Lang,
}


def read_settings(context: Context) -> Settings:
    """Each parameter of the command that is named as a setting gives that setting."""
    config = context.params["config"]
    settings = load_settings(config and Path(config), context.params)
    if settings.lang:
        use_language(settings.lang)
    return settings


_OF_A_MIGRATION = ("to", "site", "user", "blog", "out", "status", "bookmarks", "remote_pictures", "media_url")
_OF_THE_SITE = ("site", "user", "out")


def commands(settings: Settings, config: Path | None) -> Commands:
    return Commands(command_line("migrate", settings, config), command_line("publish", settings, config))


def command_line(name: str, settings: Settings, config: Path | None) -> str:
    """Leaves out what the config file says already."""
    saved = load_file(config)
    changed = {
        each.name for each in fields(Settings) if getattr(settings, each.name) != getattr(saved, each.name)
    }
    words = [name]
    if name in ("migrate", "verify") and "backup" in changed:
        words += map(str, settings.backup)
    keys = {"migrate": _OF_A_MIGRATION, "go-live": ("site", "out")}.get(name, _OF_THE_SITE)
    if keys is _OF_THE_SITE and settings.to is Route.XMLRPC:
        keys += ("to",)
    for key in keys:
        words += _flags(key, getattr(settings, key)) if key in changed else ()
    if name == "migrate":
        words += _flags("allow_host", settings.allow_hosts) if "allow_hosts" in changed else ()
        words += ["--offline" if settings.offline else "--online"] if "offline" in changed else ()
        words += ["--strip-location"] if "strip_location" in changed and settings.strip_location else ()
        words += ["--shrink-pictures"] if "shrink_pictures" in changed else ()
    words += _flags("config", config)
    return " ".join([program(), *map(shell_word, words)])


def _flags(key: str, value: object) -> Iterator[str]:
    for each in value if isinstance(value, tuple) else filter(None, [value]):
        yield from ("--" + key.replace("_", "-"), str(each))
