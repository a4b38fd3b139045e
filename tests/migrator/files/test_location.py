import io
import random
import zipfile
import zlib

import pytest
from lxml import etree
from PIL import ExifTags, Image, PngImagePlugin
from PIL.TiffImagePlugin import IFDRational

from migrator.files.location import location_patches, patched
from tests.support.backups import Entry, figure, picture, write_backup
from tests.support.runs import migrate, report

KINDS = ["JPEG", "PNG", "WEBP"]
SECONDS = 1234567
XMP = b"""<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:exif="http://ns.adobe.com/exif/1.0/" exif:GPSLatitude="33,27.4857N" exif:ISO="200">
<exif:GPSSpeed/><exif:GPSLongitude>126,56.5521E</exif:GPSLongitude><exif:UserComment>sunrise</exif:UserComment>
</rdf:Description></rdf:RDF></x:xmpmeta>"""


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
    patches = location_patches(io.BytesIO(data))
    assert patches
    result = patched(io.BytesIO(data), patches).read()
    assert len(result) == len(data)
    assert location_patches(io.BytesIO(result)) == ()
    Image.open(io.BytesIO(result)).verify()  # checks a PNG's checksums
    image = Image.open(io.BytesIO(result))
    assert image.tobytes() == Image.open(io.BytesIO(data)).tobytes()
    return result, image


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("order", "byteorder"), [("<", "little"), (">", "big")])
def test_exif_loses_its_gps_tags_and_nothing_else(kind, order, byteorder):
    photo = picture(1, kind, exif=exif(order))
    result, image = stripped(photo)
    assert SECONDS.to_bytes(4, byteorder) in photo
    assert SECONDS.to_bytes(4, byteorder) not in result
    assert dict(image.getexif()) == {274: 6, 272: "Sample camera", 42016: "a tag that comes after GPS"}


@pytest.mark.parametrize(
    "photo",
    [
        pytest.param(picture(1, "JPEG", xmp=XMP), id="jpeg"),
        pytest.param(picture(1, "WEBP", xmp=XMP), id="webp"),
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
def test_a_picture_without_coordinates_needs_no_patch(kind, options):
    assert location_patches(io.BytesIO(picture(1, kind, **options))) == ()


def test_the_pixels_of_a_jpeg_are_not_read():
    stream = io.BytesIO(picture(1, "JPEG", size=(400, 400), exif=exif()))
    assert location_patches(stream)
    assert stream.tell() < 2000


@pytest.mark.parametrize("kind", KINDS)
def test_a_zip_member_is_patched_in_pieces_and_closed(kind):
    photo = picture(1, kind, size=(200, 200), exif=exif())
    with zipfile.ZipFile(io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("photo", photo)
        with archive.open("photo") as member:
            patches = location_patches(member)
        with patched(member := archive.open("photo"), patches) as stream:
            assert b"".join(iter(lambda: stream.raw.read(7), b"")) == stripped(photo)[0]
    assert member.closed


@pytest.mark.parametrize("kind", KINDS)
def test_damage_never_raises_or_changes_the_length(kind):
    photo, chance = picture(1, kind, size=(2, 2), exif=exif(), xmp=XMP), random.Random(0)
    damaged = [photo[:end] for end in range(len(photo))]
    for _ in range(1500):
        data = bytearray(photo)
        for _ in range(4):
            data[chance.randrange(min(len(data), 400))] = chance.choice([0, 1, 255, chance.randrange(256)])
        damaged.append(bytes(data))
    for data in damaged:
        assert all(
            patch.offset + len(patch.data) <= len(data) for patch in location_patches(io.BytesIO(data))
        )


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
    assert location_patches(io.BytesIO(png_text("Software", text, compressed=False))) == ()


def test_coordinates_in_the_comment_of_a_jpeg():
    assert b"4857" not in stripped(picture(1, "JPEG", comment="GPS: 33.4857 N"))[0]


@pytest.mark.parametrize("stray", [b"\0", b"junk", b"\xff\x00", b"\xff\xd0\0\0"])
def test_stray_bytes_between_the_segments_of_a_jpeg(stray):
    photo = picture(1, "JPEG", exif=exif()).replace(b"\xff\xe1", stray + b"\xff\xe1", 1)
    assert ExifTags.IFD.GPSInfo not in stripped(photo)[1].getexif()


def test_each_photo_is_read_back_and_named_if_it_may_still_tell():
    photo = picture(1, "JPEG", exif=exif())
    files = {
        "img/clean.png": picture(2),
        "img/blanked.jpg": photo,
        "img/second-frame.jpg": photo + photo,
        "img/motion.jpg": photo + b"ftypmp42\xa9xyz+33.4857+126.5521/",
        "img/scan.tif": picture(3, "TIFF", exif=exif()),
        "img/phone.heic": b"\0\0\0\x18ftypheic\0\0\0\0mif1heic" + bytes(99),
    }
    migrate(
        write_backup(Entry(1, "".join(figure(f"./{path}") for path in files), files=files)),
        "--strip-location",
    )
    said = [note["message"] for note in report()["posts"][0]["notes"]]
    assert [message.partition(" may still")[0] for message in said] == [
        *(path[4:] for path in list(files)[2:]),
        "Photos whose coordinates were removed: 1.",
    ]
