"""The manual names what the product offers, and nothing that it does not."""

import ast
import json
import re
from dataclasses import fields
from pathlib import Path

import pytest

from migrator.cli.app import build_command
from migrator.config.loading import load_file
from migrator.config.settings import Settings

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("README*.md"), ROOT / "CHANGELOG.md", *ROOT.glob("docs/*.md")]
MANUAL = "\n".join(page.read_text("utf-8") for page in ROOT.glob("docs/*.md"))
SOURCE = [
    ast.parse(path.read_text("utf-8"))
    for package in ("migrator", "processors")
    for path in (ROOT / package).rglob("*.py")
]
COMMANDS = build_command().commands


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_and_option_has_help_and_is_in_the_manual(cli, name):
    assert (
        f"`{name}" in MANUAL and f"tistory2wp {name}" in cli(name, "--help").stdout.partition("Examples:")[2]
    )
    for parameter in COMMANDS[name].params:
        assert parameter.help, parameter.name
        for flag in (flag for flag in parameter.opts if flag.startswith("-")):
            assert re.search(rf"{flag}(?![\w-])", MANUAL), flag


def test_the_example_config_has_every_key_and_its_default():
    example = re.sub(r"(?m)^# (?=\w+ = )", "", (ROOT / "config.example.toml").read_text("utf-8"))
    assert set(re.findall(r"(?m)^(\w+) = ", example)) == {each.name for each in fields(Settings)}
    Path("tistory2wp.toml").write_text(example, "utf-8")
    shown, defaults = vars(load_file(None)), vars(Settings())
    assert [key for key, default in defaults.items() if default not in (None, (), shown[key])] == []


def test_every_kind_of_note_in_a_report_is_in_the_manual():
    calls = (node for tree in SOURCE for node in ast.walk(tree) if isinstance(node, ast.Call))
    kinds = {call.args[0].value for call in calls if ast.unparse(call.func) == "NoteKind"}
    assert len(kinds) > 50 and {kind for kind in kinds if f"`{kind}`" not in MANUAL} == set()


def test_troubleshooting_quotes_real_messages():
    texts = "\n".join(
        str(node.value) for tree in SOURCE for node in ast.walk(tree) if isinstance(node, ast.Constant)
    )
    rows = re.findall(
        r"(?m)^\| (?!Message|Note)(.+?) \|", (ROOT / "docs/troubleshooting.md").read_text("utf-8")
    )
    quotes = [words.strip("`") for row in rows for words in row.split("; ")]
    assert len(quotes) > 40 and [words for words in quotes if words not in texts] == []


def test_the_manual_names_no_option_that_is_gone():
    flags = {
        flag for command in COMMANDS.values() for it in command.params for flag in it.opts + it.secondary_opts
    }
    assert set(re.findall(r"`(--[a-z][a-z-]+)", MANUAL)) - flags <= {"--help", "--version"}


def test_every_field_of_a_report_is_in_the_manual(cli):
    cli(
        "migrate", str(ROOT / "fixtures/sample-blog/sample-1-1"), "--site", "https://new.example", "--offline"
    )
    report = json.loads(Path("out/report.json").read_text("utf-8"))
    totals = report["totals"]
    names = {
        *report,
        *report["summary"],
        *report["posts"][0],
        *totals,
        *totals["outcomes"],
        *totals["missing"],
    }
    assert {name for name in names if f"`{name}`" not in MANUAL} == set()


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.+)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors_of(target)), f"{path}#{anchor}"


def test_the_manual_stays_short():
    english = (page.read_text("utf-8") for page in PAGES if page.name != "README.ko.md")
    assert sum(len(text.split()) for text in english) <= 12_000
