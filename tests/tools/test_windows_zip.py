"""The parts of `make windows` that need no download."""

import re
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from tools.windows.build import HERE, ROOT, copy_python, minor_version

EMBEDDABLE = ["python.exe", "python3.dll", "python313.dll", "python313.zip", "_ssl.pyd", "libssl-3.dll"]
CONDA = ["python.exe", "python312.dll", "DLLs/_ssl.pyd", "Lib/os.py", "Library/bin/libssl-3.dll"]
UNUSED = ["python.pdb", "Lib/site-packages/pip/main.py", "Lib/test/a.py", "Library/bin/tk86t.dll"]


def folder_of(names):
    for name in names:
        Path("given", name).parent.mkdir(parents=True, exist_ok=True)
        Path("given", name).touch()
    return Path("given")


@pytest.mark.parametrize(("needed", "minor"), [(EMBEDDABLE, 13), (CONDA, 12)])
def test_only_the_runtime_is_copied_and_it_looks_for_packages_in_the_zip(needed, minor):
    given = folder_of([*needed, *UNUSED])
    copy_python(given, Path("python"), minor_version(given))
    copied = {path.relative_to("python").as_posix() for path in Path("python").rglob("*.*")}
    assert copied == {name.removeprefix("Library/bin/") for name in needed} | {f"python3{minor}._pth"}
    assert "packages" in Path(f"python/python3{minor}._pth").read_text().split()


def test_another_systems_python_is_refused():
    with pytest.raises(SystemExit, match="Windows Python"):
        minor_version(folder_of(["bin/python3"]))


def test_the_lock_holds_every_dependency_in_a_version_that_is_allowed():
    """`make lock` mends this."""
    locked = dict(re.findall(r"(?m)^(\S+)==(\S+)", (HERE / "requirements.txt").read_text("utf-8")))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    wanted = map(Requirement, project["dependencies"])
    assert [str(each) for each in wanted if locked.get(each.name, "0") not in each.specifier] == []
