"""`tistory2wp serve`"""

from typer import Context

from migrator.cli import options
from migrator.cli.terminal import say
from migrator.config.loading import require_online
from migrator.i18n import N_, _

HELP = N_(
    "Offer extract as a page in your browser, and as an HTTP API.\n\n"
    "The server answers only on this computer, at 127.0.0.1, until you press Ctrl+C."
)
EXAMPLES = ("serve", "serve --port 9000")


def serve(
    context: Context,
    port: options.Port = 8080,
    allow_hosts: options.AllowHosts = None,
    config: options.Config = None,
    lang: options.Lang = None,
) -> None:
    from migrator.extract.server import THREADS, create_app
    from migrator.web.client import WebClient
    from migrator.web.local_server import listen

    settings = options.read_settings(context)
    require_online(settings)
    server, address = listen(create_app(WebClient.from_settings(settings)), port, threads=THREADS)
    say(_("Open {address} in your browser. Press Ctrl+C to stop.").format(address=address))
    server.run()
