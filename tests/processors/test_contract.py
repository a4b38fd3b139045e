"""Holds the code to the processors' contract in docs/architecture.md."""

import ast
import re
from pathlib import Path

import pytest

import processors
from processors.blocks.writer import WRITERS
from processors.chain import ShapeError, check_shape
from processors.document import Document
from processors.dom.tree import make
from processors.marks import Role

PACKAGE = Path(processors.__file__).parent
MODULES = {
    path.relative_to(PACKAGE).as_posix(): ast.parse(path.read_text(encoding="utf-8"))
    for path in PACKAGE.rglob("*.py")
}
# Each imports only from its own line and those below.
LAYERS = (
    {"outside_links", "excerpt"},
    {"chain"},
    {"constructs", "sanitise"},
    {"flow"},
    {"blocks"},
    {"document"},
    {"dom", "titles"},
    {"__init__", "characters", "marks", "notes", "own_links", "ports"},
)


def layer(name):
    return next(index for index, names in enumerate(LAYERS) if re.split(r"[./]", name)[0] in names)


def test_the_toolbox_and_the_block_writer_import_no_construct():
    imports = [
        (path, node.module.removeprefix("processors."))
        for path, tree in MODULES.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.ImportFrom) and node.module.startswith("processors")
    ]
    assert ("chain.py", "constructs.code") in imports
    assert [(path, module) for path, module in imports if layer(module) < layer(path)] == []


def spelled_roles(tree):
    """The strings that stand where a role is meant."""

    def means_role(node):
        name = getattr(node.func if isinstance(node, ast.Call) else node, "id", "")
        return name in ("ROLE", "Role", "role", "role_of", "set_role", "with_role")

    for node in ast.walk(tree):
        if isinstance(node, ast.keyword):
            is_about_roles = node.arg == "role"
        elif isinstance(node, ast.Compare | ast.Call | ast.Tuple | ast.Subscript):
            is_about_roles = any(map(means_role, ast.iter_child_nodes(node)))
        else:
            is_about_roles = isinstance(node, ast.JoinedStr) and any(map(means_role, ast.walk(node)))
        for part in ast.walk(node) if is_about_roles else ():
            if isinstance(part, ast.Constant) and isinstance(part.value, str):
                yield from {part.value, *part.value.split("'")} & {role.value for role in Role}


@pytest.mark.parametrize(
    "code",
    [
        "make('div', role='box')",
        "role_of(node) in ('box', 'other')",
        "node.set(ROLE, 'box')",
        "Role('box')",
        """f"div[@{ROLE}='box']" """,
    ],
)
def test_a_spelled_role_is_noticed(code):
    assert list(spelled_roles(ast.parse(code))) == ["box"]


def test_no_role_is_spelled_as_a_string():
    assert [(path, role) for path, tree in MODULES.items() for role in spelled_roles(tree)] == []


def test_the_roles_listed_as_blocks_are_those_with_a_writer():
    roles = list(Role)
    assert set(roles[: roles.index(Role.FORMULA)]) == {kind for kind in WRITERS if isinstance(kind, Role)}


@pytest.mark.parametrize(
    "left", [make("span"), make("p", role=Role.BLANK), make("blockquote", make("img")), make("ul", "글")]
)
def test_what_no_block_can_hold_fails_the_check_of_shape(left):
    with pytest.raises(ShapeError):
        check_shape(Document(1, make("body", make("p", "글"), left)))
