"""The options that commands share, each described once."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from migrator.config.loading import load_settings
from migrator.config.settings import Language, RemotePictures, Route, Settings
from migrator.i18n import N_, use_language

Backups = Annotated[
    list[Path] | None,
    Argument(metavar="BACKUP", help=N_("The zip from Tistory, its unpacked folder, or several parts.")),
]
Config = Annotated[
    Path | None,
    Option("--config", metavar="FILE", help=N_("Read settings from this file instead of tistory2wp.toml.")),
]
Lang = Annotated[
    Language | None, Option("--lang", help=N_("The language of messages; by default the system's."))
]
Verbose = Annotated[
    bool, Option("--verbose", "-v", help=N_("Show every note, and log the stack of each error."))
]
Yes = Annotated[bool, Option("--yes", "-y", help=N_("Answer yes instead of asking."))]
Out = Annotated[
    Path | None,
    Option(
        "--out", metavar="DIR", help=N_("The folder for results, reports and saved state; by default out.")
    ),
]
Site = Annotated[str | None, Option("--site", metavar="URL", help=N_("The address of your WordPress site."))]
User = Annotated[str | None, Option("--user", metavar="NAME", help=N_("Your WordPress user name."))]
SiteRoute = Annotated[
    Route | None,
    Option("--to", metavar="rest|xmlrpc", help=N_("How to reach the site; by default REST, then XML-RPC.")),
]
Blogs = Annotated[
    list[str] | None,
    Option(
        "--blog",
        metavar="URL",
        help=N_("An address of the old blog. Repeat it for each one; by default the backup's name gives it."),
    ),
]
WhichBlog = Annotated[
    list[str] | None,
    Option(
        "--blog", metavar="NAME", help=N_("Which Tistory blog's posts, if the site has taken in several.")
    ),
]
AllowHosts = Annotated[
    list[str] | None,
    Option(
        "--allow-host", metavar="HOST", help=N_("Allow fetching from this private address. May be repeated.")
    ),
]
Workers = Annotated[
    int | None, Option("--workers", metavar="N", help=N_("Connections at once; by default 4."))
]
Remote = Annotated[
    RemotePictures | None,
    Option("--remote-pictures", help=N_("Which pictures to download from the web; by default Kakao's.")),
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


def read_settings(context: Context) -> Settings:
    """Each parameter of the command that is named as a setting gives that setting."""
    config = context.params["config"]
    settings = load_settings(config and Path(config), context.params)
    if settings.lang:
        use_language(settings.lang)
    return settings
