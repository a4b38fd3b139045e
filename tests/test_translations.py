"""The Korean catalogue is whole and sound, and the product speaks it. `make translations` mends the first."""

import ast
import gettext
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from string import Formatter
from types import SimpleNamespace
from unicodedata import east_asian_width

import pytest

from migrator import i18n
from migrator.cli.app import COMMANDS
from processors.notes import NoteKind
from tools.translations import CATALOGUES, ROOT, read_catalogue, source_calls, source_messages

(PO,) = CATALOGUES
MESSAGES = [message for message in read_catalogue(PO) if message.id]
SAMPLE = ("migrate", ROOT / "fixtures/sample-blog/sample-1-1", "--site", "new.example", "--offline")


def first(text):
    return text if isinstance(text, str) else text[0]


def keys(messages):
    return {(message.context, first(message.id)) for message in messages if message.id}


PAIRS = [(first(message.id), first(message.string)) for message in MESSAGES]


def test_the_catalogue_has_the_messages_of_the_source_and_no_others():
    assert keys(MESSAGES) == keys(source_messages())
    assert not read_catalogue(PO).obsolete


def test_every_message_is_translated_and_none_is_a_guess():
    assert [english for english, korean in PAIRS if not re.search("[가-힣]", korean)] == []
    assert [message.id for message in MESSAGES if message.fuzzy] == []


def test_the_compiled_catalogue_is_current():
    compiled = gettext.translation(i18n.DOMAIN, i18n.LOCALES, ["ko"])
    plain = (message for message in MESSAGES if not message.context and not message.pluralizable)
    assert [message.id for message in plain if compiled.gettext(message.id) != message.string] == []


def test_placeholders_and_options_are_kept():
    def fixed_parts(text):
        fields = {(name, form) for _text, name, form, _conversion in Formatter().parse(text) if name}
        return fields | set(re.findall(r"%\(\w+\)\w|--[a-z][a-z-]+", text))

    assert [pair for pair in PAIRS if fixed_parts(pair[0]) != fixed_parts(pair[1])] == []


def test_no_particle_depends_on_how_a_value_ends():
    particle = re.compile(r"""\}["']*(?:[은는이가을를과와로나]|으로|이나)(?![가-힣])|\([는가를와]\)|\(으\)""")
    assert [korean for _english, korean in PAIRS if particle.search(korean)] == []


def test_every_message_exists_in_cp949():
    texts = (text for pair in PAIRS for text in pair)
    assert [text for text in texts if text.encode("cp949", "replace").decode("cp949") != text] == []


def test_no_message_escapes_the_catalogue():
    printers = ("say", "warn", "ask", "agrees", "confirm", "progress", "UserError", "RunStoppedError")
    escaped = []
    for place, name, (text, *_rest) in source_calls():
        if name in ("_", "N_", "ngettext") and isinstance(text, ast.JoinedStr | ast.BinOp):
            escaped.append(place)
        elif name in printers and isinstance(text, ast.Constant | ast.JoinedStr):
            parts = [part.value for part in getattr(text, "values", [text]) if isinstance(part, ast.Constant)]
            if re.search(r"[a-z]{3}", "".join(parts).replace("tistory2wp", "")):
                escaped.append(place)
    assert escaped == []


def test_the_korean_guide_quotes_real_messages():
    errors = (ROOT / "README.ko.md").read_text("utf-8").partition("| 메시지 | 해결 방법 |")[2]
    quoted = re.findall(r"(?m)^\| (.+?) \|", errors)
    assert quoted and [words for words in quoted if all(words not in korean for _, korean in PAIRS)] == []


@pytest.mark.parametrize(
    ("variables", "language"),
    [
        ({"LANG": "ko_KR.UTF-8"}, "ko"),
        ({"LANG": "ko_KR.eucKR", "LC_ALL": ""}, "ko"),
        ({"LANGUAGE": "ko:en", "LANG": "en_US.UTF-8"}, "ko"),
        ({"LANGUAGE": "en", "LANG": "ko_KR.UTF-8"}, "en"),
        ({"LC_ALL": "C", "LANG": "ko_KR.UTF-8"}, "en"),
        ({"LANG": "kok_IN"}, "en"),
        ({"LANG": "C"}, "en"),
    ],
)
def test_the_system_language(monkeypatch, variables, language):
    monkeypatch.setattr(i18n, "os", SimpleNamespace(environ=variables))
    assert i18n.system_language() == language


@pytest.mark.parametrize(("display", "language"), [(0x0412, "ko"), (0x0409, "en"), (0x1400, "en")])
def test_windows_is_asked_for_its_display_language(monkeypatch, display, language):
    windll = SimpleNamespace(kernel32=SimpleNamespace(GetUserDefaultUILanguage=lambda: display))
    monkeypatch.setattr("ctypes.windll", windll, raising=False)
    monkeypatch.setattr(i18n, "os", SimpleNamespace(environ={}))
    monkeypatch.setattr(i18n, "sys", SimpleNamespace(platform="win32"))
    assert i18n.system_language() == language


def test_the_config_sets_the_language_of_help_and_of_its_own_errors(cli):
    Path("tistory2wp.toml").write_text('\ufefflang = "ko"\r\nsite = oops\r\n', "utf-8")
    assert "읽을 수 없습니다" in cli("migrate").stderr
    assert "cannot be read" in cli("migrate", "--lang=en").stderr
    Path("tistory2wp.toml").rename("other.toml")
    assert cli("migrate", "--help").stdout.startswith("Usage:")
    assert cli("migrate", "--config", "other.toml", "--help").stdout.startswith("사용법:")


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_is_korean_and_fits_80_columns(cli, monkeypatch, command):
    monkeypatch.setenv("COLUMNS", "80")
    text = cli("--lang", "ko", *command.split(), "--help").stdout.partition("예시:")[0]
    assert text.startswith("사용법:")
    assert not re.findall(r"\b(?:[A-Z][a-z]+:|the|and|default|required)|<list|<str", text)
    assert max(sum(1 + (east_asian_width(each) == "W") for each in line) for line in text.splitlines()) < 80


def test_no_command_shows_the_help(cli):
    run = cli("--lang", "ko")
    assert (run.code, "tistory2wp init" in run.stderr, "명령:" in run.stderr) == (2, True, True)


@pytest.mark.parametrize(
    ("line", "korean"),
    [
        ("migrat", "없는 명령입니다: 'migrat' (비슷한 명령: 'migrate')"),
        ("{zzz}", "없는 명령입니다: '{zzz}'"),
        ("serve --prot", "없는 옵션입니다: --prot (비슷한 옵션: --port)"),
        ("serve -z", "없는 옵션입니다: -z"),
        ("explain", "'--post' 옵션이 필요합니다."),
        ("extract", "'URL' 값이 필요합니다."),
        ("serve --port", "'--port' 옵션 뒤에 값을 적어 주세요."),
        ("init --yes=1", "'--yes' 옵션에는 값을 붙이지 않습니다."),
        ("init a b", "필요 없는 값이 더 있습니다(a b)."),
        ("migrate --to ftp", "'--to' 값이 잘못되었습니다('ftp'). 다음 중에서 고르세요: 'wxr', "),
        ("serve --port x", "'--port' 값('x')은 정수로 적어 주세요."),
        ("serve --port -1", "'--port' 값(-1)이 범위(0<=x<=65535)를 벗어났습니다."),
        ("serve --port 70000", "'--port' 값(70000)이 범위(0<=x<=65535)를 벗어났습니다."),
    ],
)
def test_a_mistake_in_the_command_line_is_told_in_korean(cli, line, korean):
    run = cli("--lang", "ko", *line.split())
    assert (run.code, run.stdout) == (2, "")
    assert f"오류: {korean}" in run.stderr


@pytest.mark.parametrize(
    ("name", "english", "korean"),
    [
        ("PhotoLocation", "Photo location", "위치 정보가 든 사진"),
        ("ChangedByWordPress", "Changed by WordPress", "워드프레스가 내용을 바꾼 글"),
    ],
)
def test_a_kind_of_note_has_a_title(name, english, korean):
    kind = NoteKind(name, "")
    assert i18n.title_of(kind) == english
    i18n.use_language("ko")
    assert i18n.title_of(kind) == korean


def test_only_messages_follow_the_language(cli):
    def results(language):
        assert cli(*SAMPLE, "--out", language, "--lang", language).code == 0
        report = Path(language, "report.json").read_text("utf-8")
        fields = json.loads(report, object_hook=lambda each: each | {"message": None})
        items = [path.read_text("utf-8").partition("<item>")[2] for path in Path(language).glob("wxr/*")]
        return report, fields, items

    english, korean = results("en"), results("ko")
    assert english[0] != korean[0]
    assert english[1:] == korean[1:] and all(english[2])


def in_cp949(*arguments):
    environment = os.environ | {"PYTHONIOENCODING": "cp949", "PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-m", "migrator", "--lang", "ko", *map(str, arguments)]
    run = subprocess.run(command, env=environment, capture_output=True, encoding="cp949")
    assert run.returncode == 0, run.stderr
    return run.stdout


def test_a_migration_on_a_cp949_console():
    output = in_cp949(*SAMPLE)
    assert "카카오 지도" in output and "?" not in re.sub(r"https?:\S+", "", output)


def test_an_emoji_on_a_cp949_console_costs_json_nothing(web):
    page = (ROOT / "fixtures/web/article.html").read_text("utf-8").replace("올봄에는", "올봄에는🍅")
    extract = ("extract", web.serve("/", page.encode()), "--allow-host", web.host)
    assert "올봄에는?" in in_cp949(*extract)
    assert "올봄에는🍅" in json.loads(in_cp949(*extract, "--format", "json"))["content"]["text"]
