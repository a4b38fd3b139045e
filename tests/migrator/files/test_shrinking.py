import re
import shutil
import struct
import threading
import zlib
from pathlib import Path

import pytest
from PIL import Image, ImageChops, ImageCms, ImageOps, ImageStat

from migrator.files import pictures
from tests.support.backups import Entry, figure, write_backup
from tests.support.live import both_routes, is_upload
from tests.support.pictures import encoded, has_gps, opened, photo, screenshot, taken_somewhere
from tests.support.runs import content, items, migrate, notes, uploads

PHOTO = encoded(photo(1, (1000, 750)), "JPEG", quality=95, exif=taken_somewhere())
NO_WEBP = "add_filter('upload_mimes', fn($types) => array_diff_key($types, ['webp' => 1]));"


def post(number, *photos):
    files = {f"img/{index}.jpg": data for index, data in enumerate(photos)}
    return Entry(number, "<p>사이</p>".join(figure(f"./{path}") for path in files), files=files)


def shrunk(data, width=400):
    Path("tistory2wp.toml").write_text(f"max_picture_width = {width}", "utf-8")
    migrate(write_backup(post(1, data)), "--shrink-pictures")
    (result,) = uploads().values()
    return result


def difference(one, other):
    return max(ImageStat.Stat(ImageChops.difference(one.convert("RGB"), other.convert("RGB"))).rms)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_photo_comes_out_narrower_upright_and_without_location(orientation):
    original = encoded(photo(1, (800, 600)), "JPEG", quality=95, exif=taken_somewhere(orientation))
    result, upright = shrunk(original), ImageOps.exif_transpose(opened(original))
    image = opened(result)
    assert (image.format, image.width, dict(image.getexif())) == ("WEBP", 400, {})
    assert image.height == round(400 * upright.height / upright.width)
    assert difference(image, upright.resize(image.size)) < 8 and len(result) < 0.3 * len(original)
    assert list(notes(1)) == ["LocationRemoved"]


def test_a_screenshot_keeps_its_text_and_its_backgrounds():
    original = screenshot(1)
    result = shrunk(encoded(original, "PNG"), 1600)
    image = opened(result).convert("RGB")
    assert len(result) < 0.3 * len(encoded(original, "PNG"))
    assert max(worst for _, worst in ImageChops.difference(image, original).getextrema()) <= 32
    assert (image.getpixel((5, 5)), image.getpixel((5, 100))) == ((240, 240, 241), (255, 255, 255))


def red_as_green():
    """An sRGB profile with two primaries swapped, so that ignoring it cannot go unseen."""
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    return re.sub(rb"[rg]XYZ", lambda tag: b"gXYZ" if tag[0] == b"rXYZ" else b"rXYZ", profile)


@pytest.mark.parametrize(
    ("mode", "colour", "kind", "options", "seen"),
    [
        ("RGB", (200, 0, 0), "JPEG", {"icc_profile": red_as_green()}, (0, 200, 0, 255)),
        ("RGBA", (200, 0, 0, 128), "PNG", {"icc_profile": red_as_green()}, (0, 200, 0, 128)),
        ("RGB", (200, 0, 0), "JPEG", {"icc_profile": b"damaged"}, (200, 0, 0, 255)),
        ("CMYK", (255, 0, 0, 0), "JPEG", {}, (0, 255, 255, 255)),
        ("I;16", 0x8000, "PNG", {}, (128, 128, 128, 255)),
        ("LA", (90, 128), "PNG", {}, (90, 90, 90, 128)),
        ("P", 0, "GIF", {"transparency": 0}, (0, 0, 0, 0)),
        ("1", 1, "BMP", {}, (255, 255, 255, 255)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_colours_and_transparency_stay_as_a_reader_saw_them(mode, colour, kind, options, seen):
    image = opened(shrunk(encoded(Image.new(mode, (900, 600), colour), kind, **options)))
    assert image.format == "WEBP" and image.convert("RGBA").getpixel((9, 9)) == pytest.approx(seen, abs=4)


@pytest.mark.parametrize("kind", ["GIF", "WEBP", "PNG"])
def test_an_animation_stays_as_it_is(kind):
    original = encoded(photo(1, (500, 50)), kind, save_all=True, append_images=[photo(2, (500, 50))])
    assert shrunk(original) == original and not notes(1)


def test_a_phones_second_frame_is_no_animation():
    original = encoded(photo(1, (800, 600)), "MPO", save_all=True, append_images=[photo(2, (80, 60))])
    assert opened(shrunk(original)).size == (400, 300)


def test_a_picture_too_tall_for_webp_takes_another_format():
    image = opened(shrunk(encoded(photo(1, (120, 20_000)), "JPEG", quality=95), 100))
    assert (image.format, image.size) == ("JPEG", (100, 16_667))


def test_a_picture_that_would_not_get_smaller_loses_only_its_location():
    original = encoded(
        photo(1, (300, 200), grain=200), "JPEG", quality=5, optimize=True, exif=taken_somewhere()
    )
    result = shrunk(original)
    assert len(result) == len(original) and opened(result).tobytes() == opened(original).tobytes()
    assert not has_gps(result)


def test_a_damaged_picture_travels_with_a_note_and_without_its_location():
    result = shrunk(PHOTO[:20_000])
    assert len(result) == 20_000 and not has_gps(result) and "damaged" in notes(1)["PictureNotShrunk"]


def test_an_enormous_picture_is_not_decoded():
    small, header = (
        encoded(Image.new("1", (8, 8)), "PNG"),
        b"IHDR" + struct.pack(">IIBBBBB", 30_000, 30_000, 1, 0, 0, 0, 0),
    )
    original = small[:12] + header + zlib.crc32(header).to_bytes(4) + small[33:]
    assert shrunk(original) == original and "too large" in notes(1)["PictureNotShrunk"]


def test_a_picture_offered_for_download_keeps_its_size():
    body = (
        '<figure class="fileblock"><a href="./file/원본.jpg"><span class="name">원본.jpg</span></a></figure>'
    )
    migrate(write_backup(Entry(1, body, files={"file/원본.jpg": PHOTO})), "--shrink-pictures")
    (result,) = uploads().values()
    assert len(result) == len(PHOTO) and not has_gps(result)


def test_a_result_is_cached_and_named_by_its_original_and_the_width(monkeypatch):
    first, names = shrunk(PHOTO), set(uploads())
    monkeypatch.setattr(pictures, "_PHOTO_QUALITY", 50)  # as another Pillow would give other bytes
    assert shrunk(PHOTO) == first
    shutil.rmtree("out")
    assert shrunk(PHOTO) != first and set(uploads()) == names
    assert shrunk(PHOTO, 300) and set(uploads()) != names


def test_a_cache_that_cannot_be_written_stops_the_run_and_costs_no_picture():
    Path("out/cache").mkdir(parents=True)
    Path("out/cache/shrunk").touch()
    assert "cannot be used" in migrate(write_backup(post(1, PHOTO)), "--shrink-pictures", code=1).output


def test_posts_that_share_a_picture_share_its_result():
    migrate(write_backup(*(post(number, PHOTO) for number in range(1, 7))), "--shrink-pictures")
    (name,) = uploads()
    assert all(name in content(item) for item in items().values())


def test_shrinking_later_replaces_the_pictures_of_a_public_post_and_verify_needs_no_telling(live):
    write_backup(post(1, encoded(photo(1), "JPEG", quality=95)))
    live.migrate("rest", "--status", "publish")
    assert "go up again shrunk: 1." in " ".join(live.migrate("rest", "--shrink-pictures").output.split())
    assert "go up again" not in " ".join(live.migrate("rest", "--shrink-pictures").output.split())
    assert ".webp" in live.post(1)["post_content"] and live.statuses() == ["publish"]
    assert "1 of 1 pictures arrived" in live.verify().stdout
    assert "replaces them with the originals" in " ".join(live.migrate("rest", "--dry-run").output.split())


@both_routes
def test_a_site_that_refuses_webp_gets_jpeg_and_png_once(live, route):
    live.wordpress.plugin(NO_WEBP)
    photos = [encoded(photo(seed, (500, 400)), "JPEG", quality=98) for seed in range(4)]
    write_backup(post(1, *photos, encoded(screenshot(1), "PNG")))
    live.migrate(route, "--shrink-pictures")
    types = sorted(item["post_mime_type"] for item in live.everything()["media"])
    assert types == [*["image/jpeg"] * 4, "image/png"]
    assert not notes(1) and "5 of 5 pictures arrived" in live.verify().stdout
    shutil.rmtree("out")
    live.migrate(route, "--shrink-pictures")
    assert not any(map(is_upload, live.proxy.requests))


def test_a_large_picture_waits_for_another_while_a_small_one_goes_ahead():
    entered = threading.Event()

    def second():
        with pictures.memory_for_pixels(pictures.PIXEL_BYTES // 2 + 1):
            entered.set()

    with pictures.memory_for_pixels(pictures.PIXEL_BYTES // 2), pictures.memory_for_pixels(1):
        threading.Thread(target=second, daemon=True).start()
        assert not entered.wait(0.05)
    assert entered.wait(60)
