"""Pictures that compress as real ones do."""

import io
import random

from PIL import ExifTags, Image, ImageChops, ImageDraw


def photo(seed, size=(1200, 900), grain=24):
    """Soft shapes, finer detail and a sensor's noise."""
    chance = random.Random(seed)

    def noise(width, height):
        return Image.frombytes("RGB", (width, height), chance.randbytes(width * height * 3))

    shapes = Image.blend(noise(8, 6).resize((200, 150)), noise(200, 150), 0.2).resize(size)
    tile, sensor = noise(256, 256).point(lambda value: value * grain // 256), Image.new("RGB", size)
    for corner in ((x, y) for x in range(0, size[0], 256) for y in range(0, size[1], 256)):
        sensor.paste(tile, corner)
    return ImageChops.add(shapes, sensor)


def screenshot(seed, size=(900, 600)):
    """Coloured text in a window with a grey bar."""
    chance, image = random.Random(seed), Image.new("RGB", size, "white")
    draw = ImageDraw.Draw(image)
    draw.rectangle((0, 0, size[0], 40), "#f0f0f1")
    for top in range(50, size[1], 22):
        words = " ".join(
            chance.choices(["return", "value", "def", "print(x)", "42", "import"], k=chance.randint(1, 12))
        )
        draw.text((20, top), words, chance.choice(["#222", "#c00", "#05a"]), font_size=15)
    return image


def encoded(image, kind, **options):
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()


def opened(data):
    return Image.open(io.BytesIO(data))


def taken_somewhere(orientation=1):
    """EXIF with coordinates."""
    tags = Image.Exif()
    tags[ExifTags.Base.Orientation] = orientation
    tags[ExifTags.IFD.GPSInfo] = {1: "N", 2: (33, 27, 29), 3: "E", 4: (126, 56, 33)}
    return tags.tobytes()


def has_gps(data):
    return ExifTags.IFD.GPSInfo in opened(data).getexif()
