"""A post goes in and a post comes out: the package can reach no disk, network or terminal."""

import ast
from pathlib import Path

import processors

PACKAGE = Path(processors.__file__).parent
PURE_MODULES = {
    *("__future__", "collections.abc", "collections", "colorsys", "contextlib", "cssselect", "cssselect2", "dataclasses", "enum", "functools", "html", "itertools"),
    *("json", "lxml", "math", "re", "textwrap", "tinycss2", "tinycss2.color4", "types", "typing", "unicodedata", "urllib.parse"),
}  # fmt: skip
ONLY_IN = {
    "latex2mathml.converter": "mathml.py",
    "xml.etree.ElementTree": "mathml.py",
    "bleach.sanitizer": "sanitise.py",
    "selectolax.lexbor": "parsing.py",
    "sys": "document.py",
}


def nodes():
    for path in PACKAGE.rglob("*.py"):
        yield from ((path.name, node) for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))))


def imports():
    for file, node in nodes():
        if isinstance(node, ast.Import):
            yield from ((file, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield file, node.module


def test_only_pure_modules_are_imported():
    outside = {(file, module) for file, module in imports() if module.split(".")[0] != "processors"}
    assert {(file, module) for file, module in outside if module not in PURE_MODULES} == {
        (file, module) for module, file in ONLY_IN.items()
    }


def test_no_built_in_reaches_out():
    names = {node.id for _, node in nodes() if isinstance(node, ast.Name)}
    assert "len" in names
    assert names.isdisjoint({"open", "print", "input", "__import__", "eval", "exec"})
