"""Brings the catalogues in step with the source: `make translations`."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po

from migrator.i18n import LOCALES, TITLE_CONTEXT

ROOT = Path(__file__).parents[1]
CATALOGUES = sorted(LOCALES.glob("*/LC_MESSAGES/*.po"))

# For each function, the arguments that hold its message.
_MESSAGES = {
    "_": slice(1),
    "N_": slice(1),
    "Message": slice(1),
    "command": slice(1),
    "ngettext": slice(2),
    "NoteKind": slice(1, 2),
}


def source_calls() -> Iterator[tuple[str, str, list[ast.expr]]]:
    """Place, function and arguments. Before Python 3.12, Babel's own reader misses calls in f-strings."""
    for path in sorted([*ROOT.glob("migrator/**/*.py"), *ROOT.glob("processors/**/*.py")]):
        calls = [node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Call)]
        for call in sorted(calls, key=lambda each: each.lineno):
            if isinstance(call.func, ast.Name) and call.args:
                yield f"{path.relative_to(ROOT).as_posix()}:{call.lineno}", call.func.id, call.args


def written_messages() -> Iterator[tuple[str, str | tuple[str, ...], str | None]]:
    """Place, message or its plural forms, and context."""
    for place, function, arguments in source_calls():
        marked = arguments[_MESSAGES.get(function, slice(0))]
        if texts := tuple(each.value for each in marked if isinstance(each, ast.Constant)):
            yield place, texts if len(texts) > 1 else texts[0], None
        if function == "NoteKind":
            yield place, ast.literal_eval(arguments[0]), TITLE_CONTEXT
    for path in sorted(ROOT.glob("migrator/**/templates/*.html")):
        for _line, text, *_rest in extract_from_file("jinja2", path, options={"silent": "false"}):
            yield path.relative_to(ROOT).as_posix(), text, None


def source_messages() -> Catalog:
    """A message that only puts others together, such as "{cause} {remedy.run_later}", needs no entry."""
    messages = Catalog()
    for _place, text, context in written_messages():
        if re.search(r"[A-Za-z]", re.sub(r"\{.*?\}", "", "".join(text))):
            messages.add(text, context=context)
    return messages


def read_catalogue(path: Path) -> Catalog:
    with path.open("rb") as stream:
        return read_po(stream, abort_invalid=True)


def merge(path: Path, messages: Catalog) -> None:
    """A reworded message keeps its old translation, marked fuzzy."""
    catalogue = read_catalogue(path)
    catalogue.update(messages, update_creation_date=False)
    with path.open("wb") as stream:
        write_po(stream, catalogue, width=0, no_location=True, ignore_obsolete=True)
    for message in catalogue:
        if message.id and (message.fuzzy or not message.string or not all(message.string)):
            print(f"To translate in {path.relative_to(ROOT)}: {message.id}")


if __name__ == "__main__":
    for each in CATALOGUES:
        merge(each, source_messages())
