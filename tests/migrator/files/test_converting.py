"""Pictures in formats that most browsers do not draw."""

from pathlib import Path

import pytest
from pi_heif import open_heif
from PIL import Image

from tests.support.backups import Entry, figure, picture, write_backup
from tests.support.pictures import encoded, has_gps, opened
from tests.support.runs import migrate, notes, uploads

# Made with pillow-heif: 128 x 64, red left of blue, to be turned right, with a profile, Exif and XMP location.
PHONE = Path(__file__).with_name("phone.heic").read_bytes()


def moved(data, *options, body=figure("./img/a.heic")):  # noqa: B008
    migrate(write_backup(Entry(1, body, files={"img/a.heic": data})), *options)
    ((name, result),) = uploads().items()
    return name, result


@pytest.mark.parametrize(("options", "kind"), [((), "JPEG"), (("--shrink-pictures",), "WEBP")])
def test_a_heic_photo_arrives_upright_and_without_its_location(options, kind):
    name, result = moved(PHONE, *options)
    image = opened(result)
    assert (image.format, image.size) == (kind, (64, 128)) and name.endswith((".jpg", ".webp"))
    assert image.getpixel((32, 9)) == pytest.approx((200, 0, 0), abs=9)
    assert not has_gps(result) and b"4857" not in result and list(notes(1)) == ["LocationRemoved"]
    assert bool(image.info.get("icc_profile")) == (kind == "JPEG")


def test_a_heic_photo_that_is_offered_for_download_loses_only_its_location():
    name, result = moved(PHONE, body='<p><a href="./img/a.heic">원본</a></p>')
    before, after = open_heif(PHONE), open_heif(result)
    exif = Image.Exif()
    exif.load(after.info["exif"])
    assert name.endswith(".heic") and bytes(after.data) == bytes(before.data)
    assert list(exif) == [274] and b"4857" in PHONE and b"4857" not in result


def test_a_tiff_keeps_every_pixel():
    name, result = moved(picture(1, "TIFF"))
    assert name.endswith(".png") and opened(result).tobytes() == opened(picture(1)).tobytes() and not notes(1)


@pytest.mark.parametrize(
    "data",
    [PHONE[:300], encoded(opened(picture(1)), "TIFF", save_all=True, append_images=[opened(picture(2))])],
    ids=["damaged", "several pages"],
)
def test_what_cannot_be_converted_travels_as_it_is_and_is_named(data):
    assert moved(data)[1] == data and list(notes(1)) == ["PictureNotConverted"]
