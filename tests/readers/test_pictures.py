import struct
import zlib
from pathlib import Path

import pytest
from PIL import Image, ImageChops, ImageStat

from contrasta.readers import picture
from contrasta.readers.screen import Line, arrange
from tests.readers.samples import drawn, saved, scenery, uploaded, zipped

LINES = ("El agua con limón cura la gripe,", "según el doctor Muñoz de Valdemora")
TEXT = " ".join(LINES)


def with_orientation():
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(drawn(*LINES).rotate(90, expand=True), "JPEG", exif=exif, quality=95)


def light_on_nothing():
    image = Image.new("RGBA", (720, 240), "white")
    image.putalpha(drawn(*LINES, ink="white", paper="black").convert("L"))
    return saved(image)


PICTURES = {
    "png": lambda: saved(drawn(*LINES)),
    "dark webp": lambda: saved(drawn(*LINES, ink="#e9edef", paper="#0b141a"), "WEBP"),
    "jpeg with an orientation": with_orientation,
    # `drawn(*LINES)`, saved by an encoder that the project does not depend on.
    "heic": Path(__file__).with_name("drawn.heic").read_bytes,
    "transparent": light_on_nothing,
    "on its side": lambda: saved(drawn(*LINES).rotate(90, expand=True)),
    "upside down": lambda: saved(drawn(*LINES).rotate(180)),
    "askew": lambda: saved(
        drawn(*LINES).rotate(7, Image.Resampling.BICUBIC, True, fillcolor="white")
    ),
    "scanned": lambda: saved(drawn(*LINES), "PDF", resolution=150),
}


@pytest.mark.parametrize("kind", PICTURES)
def test_a_picture_gives_its_words(kind):
    assert uploaded(PICTURES[kind](), "stdin").texts == [TEXT]


def test_a_picture_joins_its_message():
    chat = "13/2/26, 9:00 - Ana: \u200eIMG-1.jpg (archivo adjunto)\n¿Es verdad?"
    export = {"Chat.txt": chat, "IMG-1.jpg": saved(drawn(*LINES), "JPEG")}
    [article] = uploaded(zipped(export), "a.zip").articles
    assert (article.text, article.author) == (f"¿Es verdad?\n{TEXT}", "Ana")


def test_a_picture_with_no_words_keeps_its_hash_when_it_is_passed_on():
    copies = (saved(scenery(1)), saved(scenery(1).resize((400, 300)), "JPEG", quality=40))
    found = [uploaded(content, "a").articles[0] for content in (*copies, saved(scenery(2)))]
    first, copy, other = (int(article.extra["picture_hash"], 16) for article in found)
    assert [article.text for article in found] == [""] * 3
    assert (first ^ copy).bit_count() < 10 and (first ^ other).bit_count() > 90


def test_too_many_pixels_are_refused_unopened():
    for side in (12_000, 60_000):
        header = b"IHDR" + struct.pack(">II5B", side, side, 8, 2, 0, 0, 0)
        png = saved(drawn())
        content = png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]
        assert "limit of 120,000,000" in uploaded(content, "a.png").errors[0]


@pytest.mark.parametrize("format", ["PNG", "WEBP", "TIFF"])
@pytest.mark.parametrize("mode", ["RGB", "RGBA", "P"])
def test_a_huge_picture_is_shrunk_whole_and_upright(mode, format, monkeypatch):
    exif = Image.Exif()
    exif[0x0112] = 6
    content = saved(scenery(1, (901, 1203)).convert(mode), format, exif=exif)
    whole, _ = picture._opened(content)
    monkeypatch.setattr(picture, "_PIXELS_KEPT", 100_000)
    small, _ = picture._opened(content)
    assert small.width > small.height and small.width * small.height <= 100_000
    assert max(ImageStat.Stat(ImageChops.difference(whole.resize(small.size), small)).mean) < 4


def screen(*lines):
    """Each line is its text, its left and its top, on a screen 400 wide."""
    return arrange([Line(t, x, y, x + 8 * len(t), y + 18) for t, x, y in lines], (400, 800))


def test_what_the_phone_drew_is_left_out():
    assert (
        screen(
            *(("9:41", 20, 8), ("4G 87%", 330, 8), ("Vecinos", 80, 50), ("en línea", 80, 72)),
            *(("Reenviado muchas veces", 30, 150), ("Mañana cortan el agua en todo el", 30, 172)),
            *(("barrio 10:42 ✓✓", 30, 194), ("10:43", 340, 260), ("Me gusta", 30, 700)),
            *(("Compartir", 250, 700), ("1,2 mil", 30, 660), ("Mensaje", 60, 770)),
        )
        == "Mañana cortan el agua en todo el barrio"
    )


@pytest.mark.parametrize(
    "lines",
    [
        ["El 40% de los vecinos de Valdemora", "cobra ayudas"],
        ["Mañana cortan el agua a las 10:30"],
        ["Mañana cortarán el agua a partir de las", "10:30"],
        ["El Gobierno te prohíbe desde mañana", "Compartir"],
    ],
)
def test_a_message_keeps_words_that_look_like_the_phones(lines):
    found = screen(*((line, 10, 8 + 22 * number) for number, line in enumerate(lines)))
    assert found.split() == " ".join(lines).split()
