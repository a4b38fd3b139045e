"""The commands that look at the new site, or change what a migration put there."""

from typing import Annotated

from typer import Exit, Option

from migrator.cli import options
from migrator.cli.app import command
from migrator.cli.summary import show_summary
from migrator.cli.terminal import Terminal, say, say_json
from migrator.config.selection import Selection
from migrator.config.settings import Settings
from migrator.errors import UserError
from migrator.i18n import N_, _, note_text
from migrator.run.summary import publish_summary, undo_summary, verify_summary


@command(
    "Test the connection to your WordPress site.\n\nSays what is wrong and how to fix it. With a backup, it "
    "also shows what a migration would create and how much disk that needs. Nothing on the site is changed.",
    "check --site example.com --user admin",
    "check backup.zip --to xmlrpc",
    "check --format json",
    shared="backup site user to out verbose",
)
def check(
    settings: Settings, terminal: Terminal, form: options.ResultFormats = options.ResultFormat.TEXT
) -> None:
    from migrator.run.check import check

    result = check(settings, terminal)
    if form is options.ResultFormat.JSON:
        say_json(result.as_json())
    if result.refusal:
        raise result.refusal
    if form is options.ResultFormat.TEXT:
        say(_("The site is ready."))


OldAddresses = Annotated[
    bool,
    Option(
        "--old-addresses", help=N_("Also check that each old Tistory path leads to its post on the new site.")
    ),
]


@command(
    "Check that every post and picture arrived.\n\nReads the site back and compares each post with the "
    "backup: text, date, categories, tags, status, pictures and links. It works after a WXR import too, and "
    "changes nothing on the site.",
    "verify backup.zip --site example.com --user admin",
    "verify --old-addresses",
    "verify --post 12 --format json",
    shared="backup site user to blog out workers verbose",
)
def verify(
    settings: Settings,
    terminal: Terminal,
    post: options.Posts = None,
    old_addresses: OldAddresses = False,
    form: options.ResultFormats = options.ResultFormat.TEXT,
) -> None:
    from migrator.run.verify import verify

    selection, as_json = Selection.parse(post), form is options.ResultFormat.JSON
    verification = verify(settings, terminal, selection, old_addresses=old_addresses)
    if as_json:
        say_json(verification.as_json())
    else:
        show_summary(verify_summary(verification))
    raise Exit(0 if verification.is_clean else 1)


ToPublish = Annotated[
    list[str] | None, Option("--post", metavar="N", help=N_("Publish this post or range. May be repeated."))
]
All = Annotated[bool, Option("--all", help=N_("Publish every migrated post that is pending or a draft."))]
Except = Annotated[
    list[str] | None,
    Option("--except", metavar="N", help=N_("Leave out this post or range. May be repeated.")),
]


@command(
    "Make pending posts and drafts public, with their original dates.\n\n"
    "A post that is known to be private is published only when --post names its own number.",
    "publish --post 12 --post 30-45",
    "publish --all --except 7",
    shared="site user to out yes verbose",
)
def publish(
    settings: Settings,
    terminal: Terminal,
    post: ToPublish = None,
    every: All = False,
    excepted: Except = None,
    blog: options.WhichBlog = None,
) -> None:
    from migrator.run.publish import publish

    wanted, left_out = Selection.parse(post), Selection.parse(excepted)
    if bool(wanted) == every:
        raise UserError(_("Say which posts to publish: either --post N or --all."))
    published = publish(settings, wanted, left_out, terminal)
    show_summary(publish_summary(published))
    raise Exit(1 if published.refused else 0)


@command(
    "Remove from the site what a migration put there.\n\nPosts go to the trash. Their files, categories and "
    "tags are deleted for good. Posts that you have edited stay, with everything that they or your other "
    "posts use.",
    "undo --site example.com --user admin",
    "undo --post 12",
    shared="site user to out yes verbose",
)
def undo(
    settings: Settings, terminal: Terminal, post: options.Posts = None, blog: options.WhichBlog = None
) -> None:
    from migrator.run.undo import undo

    undone = undo(settings, terminal, Selection.parse(post))
    show_summary(undo_summary(undone))
    raise Exit(1 if undone.refused else 0)


@command(
    "Give the site your blog's name, a menu and lists of excerpts.\n\nRun it after migrate. It lists "
    "what it will change and asks first. Whatever you have named or designed yourself stays, and undo "
    "takes back the rest.",
    "finish --site example.com --user admin",
    shared="site user to out yes verbose",
)
def finish(settings: Settings, terminal: Terminal) -> None:
    from migrator.run.finish import finish

    raise Exit(0 if finish(settings, terminal, ask=terminal.offer) else 1)


@command(
    "Check that the site is ready for readers.\n\nLooks at the new site as a visitor and a search engine do, "
    "says what would cost readers and how to mend it, and lists the steps that only you can take. It needs "
    "no login, and changes nothing.",
    "go-live",
    "go-live --site example.com",
    "go-live --format json",
    shared="site out verbose",
)
def go_live(
    settings: Settings, terminal: Terminal, form: options.ResultFormats = options.ResultFormat.TEXT
) -> None:
    from migrator.run.go_live import go_live

    as_json = form is options.ResultFormat.JSON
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
