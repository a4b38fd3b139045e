"""Steps 3 and 4: the dry run with the user's own choices, and the move that must match it."""

import re
from collections.abc import Iterable, Iterator, Mapping

from flask import Blueprint, request
from werkzeug import Response
from werkzeug.datastructures import MultiDict

from migrator.config.selection import Selection
from migrator.config.settings import CategoryPath, Formulas, RemotePictures, Settings
from migrator.config.values import read_value
from migrator.errors import UserError
from migrator.i18n import N_, _
from migrator.run.migrate import Request, migrate
from migrator.ui.history import PastRun, settings_key, update_history
from migrator.ui.job import Job, Task
from migrator.ui.state import Steps, app_state, begin, contents_of, go_to, show_step

page = Blueprint("review", __name__, url_prefix="/review")

_UNDER = re.compile(r"(?:^|\s+)>\s+")  # not a slash, which many names hold


@page.get("")
def show() -> str:
    settings = app_state().settings()
    contents, key = contents_of(settings.backup), settings_key(settings)
    form = _form_of(settings, (post.number for post in contents.posts))
    if request.form.get("settings_key") == key:  # a refused form comes back as it was sent
        form = request.form
    else:  # one from an outdated page only adds to the saved choices, so that nothing left out slips back in
        form.update(request.form)
    new_names, counts = _typed_names(form), contents.categories
    named = (tuple(name.split("/", 1)) for name in (*form.getlist("exclude_categories"), *new_names))
    categories = {path: counts[path] for path in sorted({*counts, *named})}
    return show_step(
        "review.html",
        posts=contents.posts,
        categories=categories,
        new_names=new_names,
        form=form,
        settings_key=key,
    )


@page.post("/preview")
def preview() -> Response:
    return begin(Task(N_("Making the preview"), "review.show", _preview))


@page.post("/choices")
def save_choices() -> Response:
    """Goes on to the move only if the preview shows exactly these choices."""
    settings = app_state().settings()
    if request.form["settings_key"] != settings_key(settings):
        raise UserError(_("Your choices were changed elsewhere meanwhile. Check them here, then go on."))
    numbers = [post.number for post in contents_of(settings.backup).posts]
    if changes := changed_choices(request.form, settings, numbers):
        app_state().save(**changes)
    return go_to("move.show") if Steps.now().is_done("review") and "again" not in request.form else preview()


def _preview(settings: Settings, job: Job) -> None:
    report = migrate(settings, Request(commands=None, dry_run=True), job)
    update_history(settings, preview=PastRun.of(report, settings, job.news))


move_page = Blueprint("move", __name__, url_prefix="/move")


@move_page.get("", endpoint="show")
def show_move() -> str:
    return show_step("move.html")


@move_page.post("/start")
def start() -> Response:
    return begin(Task(N_("Moving your blog"), "move.show", _move, N_("Yes, move them"), _mark_as_begun))


def _mark_as_begun(settings: Settings) -> None:
    update_history(settings, is_move_unfinished=True)


def _move(settings: Settings, job: Job) -> None:
    summary = PastRun.of(migrate(settings, Request(commands=None), job), settings, job.news)
    update_history(settings, move=summary, is_move_unfinished=False)


def _form_of(settings: Settings, numbers: Iterable[int]) -> MultiDict[str, str]:
    """The saved choices, as the form would send them."""
    names = names_to_type(settings)
    return MultiDict(
        {
            "exclude_posts": [str(number) for number in numbers if number in settings.exclude_posts],
            "exclude_categories": ["/".join(path) for path in settings.exclude_categories],
            "category": ["/".join(path) for path in names],
            "new_name": list(names.values()),
            "remove_lines": list(settings.remove_lines),
            "formulas": ["on"] if settings.formulas is Formulas.BLOCKS else [],
            "remote_pictures": ["on"] if settings.remote_pictures is RemotePictures.ALL else [],
            "shrink_pictures": ["on"] if settings.shrink_pictures else [],
        }
    )


def _typed_names(form: MultiDict[str, str]) -> dict[str, str]:
    pairs = zip(form.getlist("category"), map(str.strip, form.getlist("new_name")), strict=False)
    return {old: new for old, new in pairs if new}


def changed_choices(
    form: MultiDict[str, str], settings: Settings, numbers: Iterable[int]
) -> dict[str, object]:
    """`numbers` are the posts that the form lists."""
    left_out = set(form.getlist("exclude_posts", type=int))

    def choice(key: str, ticked: object) -> object:
        """A box stands for one of several values. Unticking it goes back to the default."""
        saved = getattr(settings, key)
        return ticked if key in form else getattr(Settings(), key) if saved is ticked else saved

    chosen: dict[str, object] = {
        "exclude_posts": excluded_posts(settings.exclude_posts, left_out, set(numbers) - left_out),
        "exclude_categories": form.getlist("exclude_categories"),
        "rename_categories": renamed_categories(_typed_names(form)),
        "remove_lines": form.getlist("remove_lines"),
        "formulas": choice("formulas", Formulas.BLOCKS),
        "remote_pictures": choice("remote_pictures", RemotePictures.ALL),
        "shrink_pictures": "shrink_pictures" in form,
    }
    return {
        key: value
        for key, value in chosen.items()
        if _unordered(read_value(key, value, _("Your choices"))) != _unordered(getattr(settings, key))
    }


def renamed_categories(typed: Mapping[str, str]) -> dict[str, list[str]]:
    """A name keeps a subcategory under its parent. "A > B" puts it under A, and "> B" at the top."""
    renamed = {}
    for old, new in typed.items():
        parent, is_child, _name = old.partition("/")
        names = _UNDER.split(new)
        if is_child and len(names) == 1:
            names = _UNDER.split(typed.get(parent, parent)) + names
        renamed[old] = list(filter(None, names))
    return renamed


def names_to_type(settings: Settings) -> dict[CategoryPath, str]:
    """The reverse of `renamed_categories`."""
    renamed = dict(settings.rename_categories)
    names = {}
    for old, new in renamed.items():
        is_in_place = new[:-1] == (renamed.get(old[:1], old[:1]) if len(old) > 1 else ())
        names[old] = new[-1] if is_in_place else f"{''.join(new[:-1])} > {new[-1]}".lstrip()
    return names


def excluded_posts(before: Selection, left_out: set[int], taken: set[int]) -> list[str]:
    """A range from the file may reach beyond the backup, so it is cut only where a post is taken back."""
    ranges = [piece for numbers in before.ranges for piece in _without(numbers, taken)]
    for number in sorted(number for number in left_out if number not in before):
        start = ranges.pop().start if ranges and ranges[-1].stop == number else number
        ranges.append(range(start, number + 1))
    return [str(each[0]) if len(each) == 1 else f"{each[0]}-{each[-1]}" for each in ranges]


def _without(numbers: range, taken: set[int]) -> Iterator[range]:
    start = numbers.start
    for gap in (*sorted(number for number in taken if number in numbers), numbers.stop):
        if start < gap:
            yield range(start, gap)
        start = gap + 1


def _unordered(value: object) -> object:
    return set(value) if isinstance(value, tuple) else value
