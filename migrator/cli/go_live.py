"""`tistory2wp go-live`"""

from typer import Context, Exit

from migrator.cli import options
from migrator.cli.terminal import open_terminal, say, say_json
from migrator.i18n import N_, _, note_text

HELP = N_(
    "Check that the site is ready for readers.\n\nLooks at the new site as a visitor and a search engine do, "
    "says what would cost readers and how to mend it, and lists the steps that only you can take. It needs "
    "no login, and changes nothing."
)
EXAMPLES = ("go-live", "go-live --site example.com", "go-live --format json")


def go_live(
    context: Context,
    site: options.Site = None,
    form: options.ResultFormats = options.ResultFormat.TEXT,
    out: options.Out = None,
    config: options.Config = None,
    lang: options.Lang = None,
    verbose: options.Verbose = False,
) -> None:
    from migrator.run.go_live import go_live

    settings, as_json = options.read_settings(context), form is options.ResultFormat.JSON
    with open_terminal(verbose=verbose, is_aside=as_json) as terminal:
        result = go_live(settings, terminal)
    if as_json:
        say_json(result.as_json())
    else:
        for check in result.checks:
            say(f"[{'OK' if check.ok else '!!'}] {check.title}")
            if check.problem:
                say(f"     {note_text(check.problem)}")
        say("\n" + _("Steps that only you can take") + ":")
        for number, step in enumerate(result.steps, 1):
            say(f"{number:3}. {note_text(step)}")
        say("\n" + _("This list is saved in {path}").format(path=result.page))
    raise Exit(0 if result.ok else 1)
