import base64
import re
import zipfile
from pathlib import Path
from unittest import mock

import pytest

from migrator.files import naming, post_files
from tests.support.backups import Entry, figure, members, picture, write_backup
from tests.support.runs import content, items, migrate, notes, report, uploads


def attachment(name):
    return f'<figure class="fileblock"><a href="./file/{name}"><span class="name">{name}</span></a></figure>'


def test_a_picture_keeps_its_bytes_and_gets_its_real_type():
    migrate(
        write_backup(Entry(1, figure("./img/%EC%82%AC%EC%A7%84.jfif"), files={"img/사진.jfif": picture(1)}))
    )
    ((name, data),) = uploads().items()
    assert re.fullmatch(r"t2w-[0-9a-f]{20}\.png", name) and data == picture(1)


def test_equal_files_are_stored_once_whatever_their_names():
    inline = "data:image/png;base64," + base64.b64encode(picture(1)).decode()
    first = Entry(
        1,
        figure("./img/a.png") + attachment("plan.pdf"),
        files={"img/a.png": picture(1), "file/plan.pdf": b"%PDF-1"},
    )
    second = Entry(2, figure(inline) + attachment("copy.pdf"), files={"file/copy.pdf": b"%PDF-1"})
    migrate(backup := write_backup(first, second))
    migrate(backup, "--post", 2)
    assert len(uploads()) == 2 and uploads() == uploads("out/selected")
    assert "copy.pdf" in content(items()[2])


def test_an_attachment_that_a_server_would_run_becomes_text():
    migrate(write_backup(Entry(1, attachment("login.php.PHP"), files={"file/login.php.PHP": b"<?php ?>"})))
    assert re.fullmatch(r"login-php-php-t2w-\w+\.txt", *uploads()) and "FileRenamed" in notes(1)


def test_no_address_reaches_another_posts_folder():
    migrate(
        write_backup(
            Entry(1, figure("../2/img/a.png") + figure("./img/../../2/img/a.png")),
            Entry(2, files={"img/a.png": picture(1)}),
        )
    )
    assert not uploads()
    assert "FileMissing" in notes(1) and "a.png" in notes(2)["FileUnused"]


def test_an_oversize_file_is_left_out_by_name(monkeypatch):
    monkeypatch.setattr(post_files, "MAX_FILE_BYTES", 100)
    migrate(write_backup(Entry(1, "<p>글</p>" + figure("./img/a.png"), files={"img/a.png": picture(1)})))
    assert not uploads() and "a.png" in notes(1)["FileTooLarge"]


def test_what_stays_on_kakao_is_counted():
    migrate(
        write_backup(
            Entry(1, figure("https://t1.daumcdn.net/cfile/tistory/AB") + figure("https://example.com/a.png"))
        )
    )
    assert report()["totals"]["still_on_kakao"] == 1 and "daumcdn" in notes(1)["StillOnKakao"]


def test_a_picture_is_found_under_the_attachments_folder():
    migrate(write_backup(Entry(1, figure("./img/a.png"), files={"file/img/a.png": picture(1)})))
    assert list(uploads().values()) == [picture(1)] and not notes(1)


@pytest.mark.parametrize(
    ("name", "data", "ending"),
    [
        ("bmi.csv", b"BMI,age\n21.5,30\n", ".csv"),
        ("gifts.txt", b"GIFT LIST\n", ".txt"),
        ("drawing.xml", b"<svg></svg>", ".xml"),
        ("raw.dng", picture(1, "TIFF"), ".dng"),
        ("really-a-png.jpg", picture(1), ".png"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_attachment_that_begins_like_a_picture_keeps_its_extension(name, data, ending):
    migrate(write_backup(Entry(1, attachment(name), files={f"file/{name}": data})))
    assert [name[-4:] for name in uploads()] == [ending]


def test_an_attachment_that_an_earlier_release_named_otherwise_is_not_uploaded_again(live):
    data = b"BMI,age\n21.5,30\n"
    write_backup(Entry(1, attachment("bmi.csv"), files={"file/bmi.csv": data}))
    with mock.patch.object(naming, "_PICTURE_EXTENSIONS", ["csv"]):
        live.migrate("rest")
    live.migrate("rest")
    (item,) = live.everything()["media"]
    assert item["guid"].endswith(".bmp") and not live.writes
    live.verify()


def test_a_damaged_attachment_does_not_sink_another_of_its_size():
    entries = [
        Entry(n, attachment(f"{n}.pdf"), files={f"file/{n}.pdf": b"%PDF-" + b"%d" % n * 9}) for n in (1, 2)
    ]
    with zipfile.ZipFile(backup := Path("myblog-1-1.zip"), "w") as archive:
        for name, data in members(entries):
            archive.writestr(name, data)
    backup.write_bytes(backup.read_bytes().replace(b"%PDF-111", b"%PDF-000"))
    migrate(backup)
    assert "FileUnreadable" in notes(1) and not notes(2) and list(uploads().values()) == [b"%PDF-" + b"2" * 9]


def test_each_other_host_that_pictures_stay_on_is_named_once():
    def post(number, *hosts):
        return Entry(
            number, "<p>사이</p>".join(figure(f"https://{it}/{n}.png") for n, it in enumerate(hosts))
        )

    link = Entry(3, '<p><a href="https://c.example/a.png">링크</a></p>')
    migrate(write_backup(post(1, "a.example", "a.example", "b.example"), post(2, "a.example"), link))
    first, second = (note["message"] for note in report()["notes"] if note["kind"] == "PicturesOnAnotherHost")
    assert "a.example" in first and ": 1, 2." in first and "b.example" in second
    assert "--remote-pictures all" in first
