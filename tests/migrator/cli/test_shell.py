"""What a shell hands over arrives whole, and what is handed back works in that shell."""

import os
import re
import subprocess
import sys
from html import unescape
from pathlib import Path
from types import SimpleNamespace

import pytest

from migrator import invocation
from migrator.cli import entry
from tests.support.backups import Entry, write_backup

ROOT = Path(__file__).parents[3]
OFFLINE = ("--site", "new.example", "--offline")


def run_module(*arguments, **variables):
    environment = os.environ | {"PYTHONPATH": str(ROOT)} | variables
    command = [sys.executable, "-m", "migrator", *arguments]
    return subprocess.run(command, env=environment, capture_output=True, encoding="utf-8", check=True).stdout


def test_a_suggested_command_works_where_the_tool_is_not_on_the_path():
    write_backup(Entry(1), path="내 백업 & (1).zip")
    run_module("migrate", "내 백업 & (1).zip", *OFFLINE, "--dry-run", PATH="")
    command = re.search('class="command">(.*)</code>', Path("out/preview/1.html").read_text("utf-8"))[1]
    environment = os.environ | {"PYTHONPATH": str(ROOT), "PATH": ""}
    subprocess.run(unescape(command), shell=True, env=environment, capture_output=True, check=True)
    assert Path("out/selected/preview/1.html").exists() and not Path("out/selected/wxr").exists()


@pytest.mark.parametrize("is_on_the_path", [True, False])
def test_the_installed_command_is_named_by_its_folder_only_if_it_must_be(cli, monkeypatch, is_on_the_path):
    script = Path("my tools", "tistory2wp.exe" if sys.platform == "win32" else "tistory2wp").absolute()
    script.parent.mkdir()
    script.touch(0o755)
    monkeypatch.setattr(sys, "argv", [str(script)])
    monkeypatch.setenv("PATH", str(script.parent) if is_on_the_path else "")
    by_folder = r'.\"my tools"\tistory2wp.exe' if sys.platform == "win32" else "./'my tools'/tistory2wp"
    expected = "tistory2wp" if is_on_the_path else by_folder
    assert f"or run: {expected} init" in cli("migrate", write_backup(Entry(1))).stderr
    assert f"Usage: {expected} init" in cli("init", "--help").stdout


def test_the_portable_zip_names_its_launcher(monkeypatch):
    monkeypatch.setenv("TISTORY2WP_LAUNCHER", str(Path("tistory2wp.cmd").absolute()))
    assert invocation.program() == f".{os.sep}tistory2wp.cmd"


def test_piped_text_is_utf8_whatever_the_code_page():
    write_backup(Entry(1, title="토마토 🍅"), path="b.zip")
    output = run_module("migrate", "b.zip", *OFFLINE, "--dry-run", LC_ALL="C", PYTHONUTF8="0")
    assert "토마토 🍅" in output


@pytest.mark.parametrize("name", ["~blog.zip", "%PATH%.zip", "$PATH.zip", "b[1].zip"])
def test_a_name_is_taken_as_it_is(name):
    write_backup(Entry(1, title="이것"), path=name)
    write_backup(Entry(1, title="저것"), path="b1.zip")
    assert "이것" in run_module("migrate", name, *OFFLINE, "--dry-run")


def test_on_windows_a_star_still_stands_for_several_parts(monkeypatch, capsys):
    for number in (1, 2):
        write_backup(Entry(number), path=f"[a] part{number}.zip")
    monkeypatch.setattr(entry, "sys", SimpleNamespace(**vars(sys) | {"platform": "win32"}))
    entry.sys.argv = ["pytest", "migrate", "[a] part*.zip", *OFFLINE]
    with pytest.raises(SystemExit):
        entry.main()
    assert "2 written" in capsys.readouterr().out
