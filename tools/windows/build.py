"""Builds the portable zip from a Windows Python and the locked wheels, on any system: `make windows`."""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from migrator import __version__

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
MAX_BYTES = 60_000_000

# Where python.org's Pythons and conda's keep what is needed at run time, and where it goes in the zip.
_RUNTIME = {
    ".": ("python.exe", "python3*.zip", "*.dll", "*.pyd", "LICENSE*", "Library/bin/*.dll"),
    "DLLs": ("DLLs/*.dll", "DLLs/*.pyd"),
}
_UNUSED_BINARY = re.compile(
    r"api-ms-|ucrtbase|tcl|tk|_tkinter|_test|_ctypes_test"
)  # Windows has the first two
_UNUSED_MODULES = ("__pycache__", "ensurepip", "idlelib", "site-packages", "test", "tkinter", "turtledemo")


def build(python: Path, into: Path) -> Path:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "tistory2wp")
        if python.is_file():
            shutil.unpack_archive(python, Path(scratch, "embeddable"), "zip")
            python = Path(scratch, "embeddable")
        minor = minor_version(python)
        copy_python(python, folder / "python", minor)
        install_packages(folder / "python" / "packages", minor)
        for launcher in HERE.glob("*.cmd"):  # cmd misses labels unless lines end in CR LF
            (folder / launcher.name).write_text(launcher.read_text("utf-8"), "utf-8", newline="\r\n")
        name = into.resolve() / f"tistory2wp-{__version__}-windows"
        return Path(shutil.make_archive(str(name), "zip", scratch, folder.name))


def minor_version(python: Path) -> int:
    libraries = list(python.glob("python3[0-9][0-9].dll"))
    if len(libraries) != 1 or not (python / "python.exe").is_file():
        sys.exit("Give a 64-bit Windows Python: the embeddable zip, or a folder that holds python.exe.")
    return int(libraries[0].stem.removeprefix("python3"))


def copy_python(source: Path, target: Path, minor: int) -> None:
    for folder, patterns in _RUNTIME.items():
        (target / folder).mkdir(parents=True, exist_ok=True)
        for path in (path for pattern in patterns for path in source.glob(pattern)):
            if not _UNUSED_BINARY.match(path.name):
                shutil.copy(path, target / folder)
    if (source / "Lib").is_dir():
        shutil.copytree(source / "Lib", target / "Lib", ignore=shutil.ignore_patterns(*_UNUSED_MODULES))
    # With this file Python looks nowhere else, so no other Python on the computer can get in its way.
    (target / f"python3{minor}._pth").write_text(f"python3{minor}.zip\n.\nDLLs\nLib\npackages\n", "utf-8")


def install_packages(target: Path, minor: int) -> None:
    """By uv, since pip judges which packages Windows needs by the system that it runs on."""
    install = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--no-deps", "--link-mode=copy"]
    install += [f"--target={target}", "--python-platform=windows", f"--python-version=3.{minor}"]
    wheels_only = ["--only-binary=:all:", "--no-binary=python-wordpress-xmlrpc"]  # which is pure Python
    subprocess.run([*install, *wheels_only, "--require-hashes", "-r", HERE / "requirements.txt"], check=True)
    subprocess.run([*install, "--reinstall", ROOT], check=True)
    for path in list(target.glob("tistory2wp-*/*.json")):  # they name the folder of this build
        path.unlink()
    for scripts in ("bin", "Scripts"):  # and these its Python
        shutil.rmtree(target / scripts, ignore_errors=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", type=Path, help="the embeddable zip, or a folder that holds python.exe")
    archive = build(parser.parse_args().python, ROOT / "dist")
    size = archive.stat().st_size
    print(f"{archive}: {size / 1e6:.1f} MB")
    if size > MAX_BYTES:
        sys.exit(f"That is over the limit of {MAX_BYTES / 1e6:.0f} MB.")


if __name__ == "__main__":
    main()
