"""Spells commands so that they work in the shell, and in the way, that the user started this one."""

import os
import re
import shlex
import shutil
import sys
from pathlib import Path

_IS_WINDOWS = sys.platform == "win32"


def program() -> str:
    """What the user types where the manual says `tistory2wp`."""
    script = Path(os.environ.get("TISTORY2WP_LAUNCHER") or sys.argv[0])  # the portable zip's .cmd sets it
    if script.parts[-2:] == ("migrator", "__main__.py"):
        return f"{_command_for(Path(sys.executable))} -m migrator"
    return _command_for(script) if script.stem == "tistory2wp" else "tistory2wp"


def shell_word(text: str) -> str:
    """Both cmd and PowerShell take `&`, brackets and spaces literally inside double quotes."""
    if not _IS_WINDOWS:
        return shlex.quote(text)
    return text if re.fullmatch(r"[\w\\/:.-]+", text) else f'"{text}"'


def _command_for(file: Path) -> str:
    file = file.absolute()
    name = file.stem if _IS_WINDOWS else file.name
    # On Windows `which` also answers, with a relative path, from the current folder. PowerShell does not.
    if (found := shutil.which(name)) and Path(found).parent == file.parent:
        return name
    parts = (".", *file.relative_to(Path.cwd()).parts) if file.is_relative_to(Path.cwd()) else file.parts
    # PowerShell takes a line that begins with a quote for text, so each folder is quoted by itself.
    return parts[0].rstrip(os.sep) + "".join(os.sep + shell_word(part) for part in parts[1:])
