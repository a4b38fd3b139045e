import hashlib
import io
import random
import zlib
from functools import partial
from pathlib import Path

import pytest
from lxml import etree
from PIL import ExifTags, Image, ImageOps, PngImagePlugin
from PIL.TiffImagePlugin import IFDRational

from migrator.config.settings import Settings
from migrator.files.finder import FileFinder
from migrator.files.location import blank_location, without_location
from migrator.files.naming import hash_of
from migrator.files.remote import RemoteFiles
from migrator.model import SourceFile
from tests.support.backups import Entry, figure, picture, write_backup
from tests.support.pictures import has_gps, opened
from tests.support.runs import migrate, notes, uploads

KINDS = ["JPEG", "PNG", "WEBP", "AVIF", "TIFF"]
SECONDS = 1234567
XMP = b"""<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:exif="http://ns.adobe.com/exif/1.0/" exif:GPSLatitude="33,27.4857N" exif:ISO="200">
<exif:GPSSpeed/><exif:GPSLongitude>126,56.5521E</exif:GPSLongitude><exif:UserComment>sunrise</exif:UserComment>
</rdf:Description></rdf:RDF></x:xmpmeta>"""


def after_blanking(data):
    had_location = blank_location(file := io.BytesIO(data))
    assert had_location == (file.getvalue() != data)
    return file.getvalue()


def exif(order="<", coordinate=(33, 27, IFDRational(SECONDS, 100003))):  # noqa: B008
    tags = Image.Exif()
    tags.endian = order
    tags[ExifTags.Base.Orientation] = 6
    tags[ExifTags.Base.Model] = "Sample camera"
    tags[ExifTags.Base.ImageUniqueID] = "a tag that comes after GPS"
    tags[ExifTags.IFD.GPSInfo] = {1: "N", 2: coordinate, 3: "E", 4: coordinate}
    return tags.tobytes()


def png_text(keyword, text, *, compressed, international=False):
    info = PngImagePlugin.PngInfo()
    (info.add_itxt if international else info.add_text)(keyword, text, zip=compressed)
    return picture(1, pnginfo=info)


def stripped(data):
    result = after_blanking(data)
    assert result != data and len(result) == len(data) and after_blanking(result) == result
    Image.open(io.BytesIO(result)).verify()  # checks a PNG's checksums
    image = Image.open(io.BytesIO(result))
    assert image.tobytes() == Image.open(io.BytesIO(data)).tobytes()
    return result, image


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("order", "<>")
def test_exif_loses_its_gps_tags_and_nothing_else(kind, order):
    photo = picture(1, kind, exif=exif(order))
    result, _image = stripped(photo)
    seconds = [SECONDS.to_bytes(4, byteorder) for byteorder in ("little", "big")]
    assert any(each in photo for each in seconds) and not any(each in result for each in seconds)
    tags, before = dict(opened(result).getexif()), dict(opened(photo).getexif())
    assert before.pop(ExifTags.IFD.GPSInfo) and tags == before
    assert tags.items() >= {274: 6, 272: "Sample camera", 42016: "a tag that comes after GPS"}.items()


@pytest.mark.parametrize(
    "photo",
    [
        pytest.param(picture(1, "JPEG", xmp=XMP), id="jpeg"),
        pytest.param(picture(1, "WEBP", xmp=XMP), id="webp"),
        pytest.param(picture(1, "AVIF", xmp=XMP), id="avif"),
        pytest.param(picture(1, "TIFF", tiffinfo={700: XMP}), id="tiff"),
        pytest.param(
            png_text("XML:com.adobe.xmp", XMP.decode(), compressed=False, international=True), id="png"
        ),
        pytest.param(
            png_text("XML:com.adobe.xmp", XMP.decode(), compressed=True, international=True), id="zipped"
        ),
    ],
)
def test_xmp_loses_its_coordinates_and_stays_xml(photo):
    xmp = etree.tostring(etree.fromstring(stripped(photo)[1].info["xmp"]))
    assert b"4857" not in xmp and b"5521" not in xmp
    assert b'ISO="200"' in xmp and b"sunrise" in xmp


@pytest.mark.parametrize("compressed", [False, True])
def test_exif_that_a_png_holds_as_hexadecimal_text(compressed):
    text = f"\nexif\n{len(exif()):8}\n" + exif().hex("\n", -36) + "\n"
    tags = stripped(png_text("Raw profile type exif", text, compressed=compressed))[1].getexif()
    assert tags[ExifTags.Base.Orientation] == 6
    assert ExifTags.IFD.GPSInfo not in tags


def test_a_coordinate_that_a_png_holds_as_plain_text():
    assert b"4857" not in stripped(png_text("exif:GPSLatitude", "33/1, 27/1, 4857/100", compressed=False))[0]


def test_exif_after_the_pixels_of_a_png():
    plain, chunk = picture(1), b"eXIf" + exif()[6:]
    photo = plain[:-12] + (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4) + plain[-12:]
    assert ExifTags.IFD.GPSInfo not in stripped(photo)[1].getexif()


@pytest.mark.parametrize("kind", [*KINDS, "GIF"])
@pytest.mark.parametrize("options", [{}, {"exif": exif(coordinate=(0, 0, 0))}], ids=["no tags", "no fix"])
def test_a_picture_without_coordinates_stays_as_it_is(kind, options):
    assert after_blanking(data := picture(1, kind, **options)) == data


def test_xmp_in_a_gif():
    extension = b"!\xff\x0bXMP DataXMP" + XMP + b"\x01" + bytes(range(255, -1, -1)) + b"\0"
    result, _image = stripped(picture(1, "GIF")[:-1] + extension + b";")
    assert b"4857" not in result and b"sunrise" in result


def test_each_page_of_a_tiff():
    page = opened(picture(1))
    image = stripped(picture(1, "TIFF", exif=exif(), save_all=True, append_images=[page, page]))[1]
    for number in range(3):
        image.seek(number)
        assert ExifTags.IFD.GPSInfo not in image.getexif()


@pytest.mark.parametrize(
    ("appended", "secret"),
    [
        (picture(2, "JPEG", exif=exif()), SECONDS.to_bytes(4, "little")),
        (b"ftypmp42 moov \xa9xyz+33.4857+126.5521/", b"4857"),
        (b'{"Latitude": 33.4857}', b"4857"),
    ],
    ids=["a preview", "a clip", "a maker's notes"],
)
def test_what_a_phone_appends_to_a_photo(appended, secret):
    assert secret not in stripped(picture(1, "JPEG") + appended)[0]


def test_a_laptops_name_is_no_coordinate():
    assert after_blanking(data := picture(1, "JPEG") + b"Dell Latitude 7490") == data


@pytest.mark.parametrize("kind", KINDS)
def test_damage_never_raises_or_changes_the_length(kind):
    photo, chance = picture(1, kind, size=(2, 2), exif=exif(), xmp=XMP), random.Random(0)
    damaged = [photo[:end] for end in range(len(photo))]
    for _ in range(500):
        data = bytearray(photo)
        for _ in range(4):
            data[chance.randrange(min(len(data), 400))] = chance.choice([0, 1, 255, chance.randrange(256)])
        damaged.append(bytes(data))
    assert all(len(after_blanking(data)) == len(data) for data in damaged)


@pytest.mark.parametrize("compressed", [False, True])
@pytest.mark.parametrize(
    ("keyword", "text"),
    [
        ("GPSLatitude", "33.4857"),
        ("exif:GPSPosition", "33 deg 27' 48.57\" N"),
        ("Comment", "taken at 33.485712, 126.552100"),
        ("Description", '{"lat": 33.4857, "lng": 126.55}'),
        ("XMP", XMP.decode()),
    ],
)
def test_coordinates_under_any_keyword_of_a_png(keyword, text, compressed):
    assert keyword not in stripped(png_text(keyword, text, compressed=compressed))[1].info


@pytest.mark.parametrize("text", ["matplotlib version 3.10.1", "2021-03-04T10:20:30+09:00", "Screenshot"])
def test_other_text_of_a_png_is_no_location(text):
    assert after_blanking(data := png_text("Software", text, compressed=False)) == data


def test_coordinates_in_the_comment_of_a_jpeg():
    assert b"4857" not in stripped(picture(1, "JPEG", comment="GPS: 33.4857 N"))[0]


@pytest.mark.parametrize("stray", [b"\0", b"junk", b"\xff\x00", b"\xff\xd0\0\0"])
def test_stray_bytes_between_the_segments_of_a_jpeg(stray):
    photo = picture(1, "JPEG", exif=exif()).replace(b"\xff\xe1", stray + b"\xff\xe1", 1)
    assert ExifTags.IFD.GPSInfo not in stripped(photo)[1].getexif()


def moved(data, name="a.jpg", *options):
    migrate(write_backup(Entry(1, figure(f"./img/{name}"), files={f"img/{name}": data})), *options)
    (result,) = uploads().values()
    return result


@pytest.mark.parametrize("options", [(), ("--strip-location",)])
@pytest.mark.parametrize("kind", KINDS)
def test_with_no_option_a_photo_looks_the_same_and_tells_nothing(kind, options):
    photo = picture(1, kind, exif=exif())
    result = moved(photo, "a.jpg", *options)
    seen, original = (ImageOps.exif_transpose(opened(data)) for data in (result, photo))
    assert (seen.size, seen.tobytes()) == (original.size, original.tobytes())
    assert not has_gps(result) and list(notes(1)) == ["LocationRemoved"]


def box(kind, *content):
    return (8 + sum(map(len, content))).to_bytes(4) + kind + b"".join(content)


FRAMES = b"\0\0\0\x10loci +11.1111+111.1111 " * 9
PLACES = {
    "Android": box(b"udta", box(b"\xa9xyz", b"\0\x12\x15\xc7+37.5665+126.9780/")),
    "3GP": box(b"udta", box(b"loci", bytes(6), b"Seoul\0\0\0\x7e\xfa\x5e\0\x25\x91\x06")),
    "iPhone": box(b"meta", box(b"ilst", box(b"\0\0\0\1", box(b"data", b"+37.5665+126.9780+038.000/")))),
    "XMP": box(b"udta", box(b"XMP_", b'<rdf:Description exif:GPSLatitude="37,33.5665N"/>')),
}


def video(metadata):
    frames = b"\0\0\0\1mdat" + (16 + len(FRAMES)).to_bytes(8) + FRAMES
    return box(b"ftyp", b"mp42", bytes(4)) + frames + box(b"moov", metadata, box(b"trak", b"velocity"))


@pytest.mark.parametrize("maker", PLACES)
def test_a_video_loses_its_location_and_keeps_its_frames(maker):
    result = moved(clip := video(PLACES[maker]), "a.mp4")
    before, after = clip.split(PLACES[maker])
    assert len(result) == len(clip) and result.startswith(before) and result.endswith(after)
    assert b"5665" not in result and b"\x25\x91" not in result and "LocationRemoved" in notes(1)


def test_a_video_with_no_location_stays_as_it_is_wherever_it_is_cut_off():
    for data in (video(b"")[:end] for end in range(len(video(b"")) + 1)):
        source = SourceFile("a.mp4", len(data), partial(io.BytesIO, data))
        assert without_location(source) is source


def test_the_config_can_keep_the_location():
    Path("tistory2wp.toml").write_text("strip_location = false", "utf-8")
    assert moved(photo := picture(1, "JPEG", exif=exif())) == photo
    assert list(notes(1)) == ["PhotoLocation"]


def in_two_segments():
    """Exif may go on in a second segment, where no search of one segment finds its GPS tags."""
    photo, tags = picture(1, "JPEG"), exif()[6:]
    parts = (b"Exif\0\0" + part for part in (tags[:20], tags[20:]))
    return photo[:2] + b"".join(b"\xff\xe1" + (len(it) + 2).to_bytes(2) + it for it in parts) + photo[2:]


def test_a_photo_that_still_tells_is_drawn_anew():
    assert has_gps(in_two_segments())
    result = moved(in_two_segments())
    assert not has_gps(result) and opened(result).size == (16, 24) and list(notes(1)) == ["LocationRemoved"]


def test_a_photo_that_still_tells_and_cannot_be_drawn_is_named():
    moved(in_two_segments()[:-100])
    assert list(notes(1)) == ["LocationMayRemain"]


@pytest.mark.parametrize("shrinks", [False, True])
def test_the_finder_knows_each_form_of_a_photo(shrinks):
    finder = FileFinder(
        None, RemoteFiles(None, Path("cache"), None, "none"), Settings(shrink_pictures=shrinks)
    )
    photo, plain = picture(1, "JPEG", (200, 200), quality=100, exif=exif()), picture(2)
    name, other = (
        finder.load(SourceFile("a", len(data), partial(io.BytesIO, data)), is_shown=True).file.name
        for data in (photo, plain)
    )
    located, blanked = (hashlib.sha256(data).hexdigest()[:20] for data in (photo, after_blanking(photo)))
    assert (finder.located_hash(name), finder.located_hash(other)) == (located, None)
    assert finder.hashes_of(name) >= {located, blanked, hash_of(name)} and hash_of(name) != located
