"""A backup gives the same posts however it was packed."""

import unicodedata
import zipfile
from pathlib import Path

import pytest

from migrator.run.contents import parts_of, read_contents
from tests.support.backups import Entry, figure, members, picture, write_backup, write_zip
from tests.support.runs import content, items, migrate, notes, outcomes, snapshot, uploads

ENTRIES = [
    Entry(
        1,
        figure("./img/화면 캡처.png") + '<p><a href="/2">다음</a></p>',
        files={"img/화면 캡처.png": picture(1)},
    ),
    Entry(2, figure("./img/뭐지?.png"), files={"img/뭐지?.png": picture(2)}),
]


def renamed(change, path="내 백업.zip"):
    return [write_zip(path, ((change(name), data) for name, data in members(ENTRIES)))]


def with_unmarked_names(encode):
    """As Windows and macOS write a zip: no flag tells the names' encoding."""
    stand_ins = {
        name: bytes([65 + index]) * len(encode(name)) for index, (name, _) in enumerate(members(ENTRIES))
    }
    data = renamed(lambda name: stand_ins[name].decode())[0].read_bytes()
    for name, stand_in in stand_ins.items():
        data = data.replace(stand_in, encode(name))
    Path("again.zip").write_bytes(data)
    return ["again.zip"]


def unpacked():
    for name, data in members(ENTRIES):
        path = Path("풀린 곳", name.replace("?", "_"))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    return Path("풀린 곳")


def with_litter():
    litter = [
        ("__MACOSX/myblog-1-1/1/._1.html", b"\0"),
        ("myblog-1-1/1/img/Thumbs.db", b"\0"),
        ("myblog-1-1/../9/9.html", b""),
    ]
    return [write_zip("mac.zip", [*members(ENTRIES), *litter])]


def marked_deflate64():
    """Only the picture is, as Explorer chooses the method for each file."""
    with zipfile.ZipFile("big.zip", "w") as archive:
        for name, data in members(ENTRIES):
            archive.writestr(name, data)
        archive.getinfo("myblog-1-1/1/img/화면 캡처.png").compress_type = 9
    return Path("big.zip").read_bytes()


PACKINGS = {
    "renamed": lambda: renamed(str),
    "one more level": lambda: renamed(lambda name: f"2024/백업/{name}"),
    "no root folder": lambda: renamed(lambda name: name.partition("/")[2], "myblog-1-1 (1).zip"),
    "backslashes": lambda: renamed(lambda name: name.replace("/", "\\")),
    "CP949 names": lambda: with_unmarked_names(lambda name: name.encode("cp949")),
    "decomposed names": lambda: with_unmarked_names(lambda name: unicodedata.normalize("NFD", name).encode()),
    "litter": with_litter,
    "folder": lambda: [unpacked() / "myblog-1-1"],
    "folder around it": lambda: [unpacked()],
    "parts": lambda: [write_backup(entry, path=f"part{entry.number}.zip") for entry in ENTRIES],
    "overlapping parts": lambda: [
        write_backup(*ENTRIES, path="a.zip"),
        write_backup(ENTRIES[1], path="b.zip"),
    ],
}


@pytest.mark.parametrize("packing", PACKINGS)
def test_a_repacked_backup_gives_the_same_output(packing):
    migrate(write_backup(*ENTRIES), "--out", "clean")
    migrate(*PACKINGS[packing]())
    assert len(uploads()) == 2
    assert (snapshot("out/wxr"), uploads()) == (snapshot("clean/wxr"), uploads("clean"))
    assert not notes(1) and not notes(2)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (lambda: write_backup(*ENTRIES).read_bytes()[:-200], "cut short"),
        (lambda: b'<?xml version="1.0"?><blog type="tattertools/1.1">', "TTXML"),
        (marked_deflate64, "unpack it and give the folder"),
        (lambda: picture(1), "not a Tistory backup"),
        (lambda: write_zip("photos.zip", [("2020/a.png", picture(1))]).read_bytes(), "no Tistory posts"),
        (lambda: write_zip("outer.zip", [("inner.zip", b"PK")]).read_bytes(), "other zip files"),
        (
            lambda: write_zip("two.zip", [*members(ENTRIES), *members(ENTRIES, "other-1-1/")]).read_bytes(),
            "different blogs",
        ),
    ],
)
def test_what_is_not_a_backup_is_refused_in_one_line(data, cause):
    Path("given.zip").write_bytes(data())
    run = migrate("given.zip", code=2)
    assert cause in run.stderr and run.stderr.count("\n") == 1
    assert not Path("out").exists()


@pytest.mark.parametrize("name", ["nowhere.zip", "~nowhere.zip"])
def test_a_missing_backup_is_named(name):
    assert name in migrate(name, code=2).stderr


def test_a_damaged_member_fails_alone():
    with zipfile.ZipFile("b.zip", "w") as archive:
        for name, data in members(
            [Entry(1, "<p>AAAA</p>"), Entry(2, figure("./img/a.png"), files={"img/a.png": b"BBBB"})]
        ):
            archive.writestr(name, data)
    Path("b.zip").write_bytes(Path("b.zip").read_bytes().replace(b"AAAA", b"aaaa").replace(b"BBBB", b"bbbb"))
    run = migrate("b.zip", code=1)
    assert outcomes() == {1: "failed", 2: "written"}
    assert "Post 1 failed" in run.stdout and "FileUnreadable" in notes(2)


def test_a_link_in_an_unpacked_folder_is_not_followed():
    root = unpacked() / "myblog-1-1"
    Path("secret.png").write_bytes(picture(9))
    (root / "1/img/화면 캡처.png").unlink()
    try:
        (root / "1/img/화면 캡처.png").symlink_to(Path("secret.png").resolve())
    except OSError:
        pytest.skip("this account may not make links")
    migrate(root)
    assert picture(9) not in uploads().values() and "<img" not in content(items()[1])


@pytest.mark.parametrize("out", ["out", "2024", "."])
def test_a_run_inside_an_unpacked_backup_does_not_read_its_own_output(out, monkeypatch):
    entries = [Entry(n, figure("./img/a.png"), files={"img/a.png": picture(n)}) for n in range(20, 32)]
    entries[0].files["file/report.json"] = b"{}"
    with zipfile.ZipFile(write_backup(*entries)) as archive:
        archive.extractall()
    monkeypatch.chdir("myblog-1-1")
    before = read_contents([Path()])
    migrate(".", "--out", out)
    assert read_contents([Path()]) == before and (before.total, before.files) == (12, 13)


def test_parts_of_one_backup_are_told_from_another_whole_backup():
    held = {"new-a": range(1, 6), "old": range(1, 9), "new-b": range(5, 10), "small": range(2, 3)}
    paths = [write_backup(*map(Entry, numbers), path=f"{name}.zip") for name, numbers in held.items()]
    Path("broken.zip").write_bytes(b"PK")
    assert [path.stem for path in parts_of([*paths, Path("broken.zip")])] == ["new-a", "new-b"]
