"""Step 3: the dry run, and the user's own choices."""

from collections.abc import Collection, Iterator, Mapping

from flask import Blueprint, request
from werkzeug import Response
from werkzeug.datastructures import MultiDict

from migrator.config.selection import Selection
from migrator.config.settings import CategoryPath, Formulas, Settings
from migrator.config.values import read_value
from migrator.errors import UserError
from migrator.i18n import N_, _
from migrator.run.migrate import Request, migrate
from migrator.ui.job import Job, Task
from migrator.ui.milestones import RunSummary, settings_key, update_milestones
from migrator.ui.state import app_state, contents_of
from migrator.ui.steps import Standing, begin, go_to, show_step


def changed_choices(
    form: MultiDict[str, str], settings: Settings, numbers: Collection[int]
) -> dict[str, object]:
    """`numbers` are the posts that the form lists."""
    left_out = set(form.getlist("exclude_posts", type=int))
    names = dict(zip(form.getlist("category"), map(str.strip, form.getlist("new_name")), strict=False))
    chosen: dict[str, object] = {
        "exclude_posts": excluded_posts(settings.exclude_posts, left_out, set(numbers) - left_out),
        "exclude_categories": form.getlist("exclude_categories"),
        "rename_categories": renamed_categories(names),
        "remove_lines": form.getlist("remove_lines"),
        "formulas": Formulas.BLOCKS if "formulas" in form else Formulas.TEXT,
        "shrink_pictures": "shrink_pictures" in form,
        "strip_location": "strip_location" in form,
    }
    return {
        key: value
        for key, value in chosen.items()
        if _unordered(read_value(key, value, _("Your choices"))) != _unordered(getattr(settings, key))
    }


def renamed_categories(typed: Mapping[str, str]) -> dict[str, str]:
    """A plain name keeps a subcategory under its parent. One with a slash is a whole path."""
    renamed = {}
    for old, new in typed.items():
        parent, is_child, _name = old.partition("/")
        if new:
            renamed[old] = f"{typed.get(parent) or parent}/{new}" if is_child and "/" not in new else new
    return renamed


def names_to_type(settings: Settings) -> dict[CategoryPath, str]:
    """The reverse of `renamed_categories`."""
    renamed = dict(settings.rename_categories)
    names: dict[CategoryPath, str] = {}
    for old, new in renamed.items():
        if len(old) == 1:
            names[old] = "/".join(new)
        else:
            stays_under_parent = new[:-1] == renamed.get(old[:1], old[:1]) and "/" not in new[-1]
            names[old] = new[-1] if stays_under_parent else "/".join(new if len(new) > 1 else ("", *new))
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


page = Blueprint("review", __name__, url_prefix="/review")


@page.get("")
def show() -> str:
    settings = app_state().settings()
    contents, new_names = contents_of(settings.backup), names_to_type(settings)
    counts = contents.categories
    categories = {path: counts[path] for path in sorted({*counts, *settings.exclude_categories, *new_names})}
    return show_step(
        "review.html",
        posts=contents.posts,
        categories=categories,
        new_names=new_names,
        settings_key=settings_key(settings),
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
    return (
        go_to("move.show") if Standing.now().is_done("review") and "again" not in request.form else preview()
    )


def _preview(settings: Settings, job: Job) -> None:
    report = migrate(settings, Request(commands=None, dry_run=True), job)
    update_milestones(settings, preview=RunSummary.of(report, settings, job.news))
