"""Opens posts with the block editor's own code, in Chromium."""

import json
import subprocess
from functools import cache
from pathlib import Path

from tests.support.browser import chromium
from tests.support.programs import require_program
from tests.support.wordpress_files import wordpress_files


def invalid_blocks(markups):
    """One line for each invalid, deprecated, unregistered or classic block, led by its markup's key."""
    found = _editor().evaluate("markups => markups.map(complaints)", list(markups.values()))
    return [f"{name}: {each}" for name, complaints in zip(markups, found, strict=True) for each in complaints]


def after_an_edit(markups):
    """Each as the editor saves it once all of its text has been touched."""
    saved = _editor().evaluate("markups => markups.map(edited)", list(markups.values()))
    return dict(zip(markups, saved, strict=True))


@cache
def _editor():
    includes = wordpress_files() / "wp-includes"
    page = chromium().new_context(offline=True).new_page()
    packages, seen = _packages(includes), set()
    for handle in ("wp-block-library", "wp-format-library"):
        for script in _scripts_for(handle, packages, seen):
            page.add_script_tag(path=includes / "js/dist" / script)
    page.evaluate(Path(__file__).with_name("editor.js").read_text(encoding="utf-8"))
    return page


def _packages(includes):
    manifest = includes / "assets/script-loader-packages.php"
    command = [require_program("php"), "-r", "echo json_encode(require $argv[1]);", manifest]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def _scripts_for(handle, packages, seen):
    """A script's file, after those of all that it needs."""
    if handle in seen:
        return
    seen.add(handle)
    name = handle.removeprefix("wp-")
    if package := packages.get(f"{name}.js"):
        for dependency in package["dependencies"]:
            yield from _scripts_for(dependency, packages, seen)
        yield f"{name}.min.js"
    else:
        if handle.startswith("react-"):
            yield from _scripts_for("react", packages, seen)
        yield f"vendor/{handle}.min.js"
