"""A part of `migrator` imports only from layers below its own, so no cycle can form."""

import ast
from pathlib import Path

import migrator

PACKAGE = Path(migrator.__file__).parent
LAYERS = (
    ("__main__",),
    ("cli",),
    ("ui",),
    ("run",),
    ("report",),
    ("redirects",),
    ("sync",),
    ("wordpress", "inputs"),
    ("convert", "choices"),
    ("tistory",),
    ("files", "links", "extract"),
    ("backup", "web", "workspace"),
    ("config", "store"),
    ("certificates", "disk"),
    ("errors",),
    ("i18n", "invocation", "log", "model", "wording"),
    ("text",),
    ("__init__",),
)
DEPTH = {part: depth for depth, layer in enumerate(LAYERS) for part in layer}


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def imports():
    """Pairs of a part of `migrator` and what it imports: another part, or an outside package."""
    for path in PACKAGE.rglob("*.py"):
        part = Path(path.relative_to(PACKAGE).parts[0]).stem
        for name in imported_by(path):
            package, _, rest = name.partition(".")
            yield part, rest.partition(".")[0] if package == "migrator" else f"<{package}>"


def test_every_part_has_a_layer():
    assert {part for part, _ in imports()} <= DEPTH.keys()


def test_imports_lead_only_downwards():
    inside = {(part, used) for part, used in imports() if used in DEPTH and used != part}
    assert ("cli", "run") in inside
    assert {(part, used) for part, used in inside if DEPTH[used] <= DEPTH[part]} == set()


def test_front_ends_reach_the_site_and_the_store_only_through_the_engine():
    used = {used for part, used in imports() if part in ("cli", "ui")}
    assert "run" in used
    assert used.isdisjoint({"wordpress", "sync", "tistory", "store", "<sqlite3>"})


def test_no_init_file_holds_a_body():
    definitions = (ast.FunctionDef, ast.ClassDef)
    for path in (*PACKAGE.rglob("__init__.py"), *PACKAGE.with_name("processors").rglob("__init__.py")):
        assert not any(isinstance(node, definitions) for node in ast.parse(path.read_bytes()).body), path
