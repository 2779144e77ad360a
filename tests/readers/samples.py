"""Files of the kinds that a tipline receives, made by code."""

import io
import subprocess
import zipfile
import zlib
from email.message import EmailMessage

from contrasta import Article, Failure
from contrasta.readers import read_upload

HOAX = "El Ayuntamiento de Valdemora multará a quien tienda la ropa en el balcón"
NEWS = "La biblioteca de Valdemora abrirá los domingos"


class Outcome:
    """All that came of a reading."""

    def __init__(self, reader, *arguments, **options):
        self.skips = []
        found = list(reader(*arguments, on_skip=self.skips.append, **options))
        self.articles = [item for item in found if isinstance(item, Article)]
        self.errors = [item.error for item in found if isinstance(item, Failure)]
        self.texts = [article.text for article in self.articles]
        self.ids = [item.id for item in found]
        self.skipped = sum(skip.number for skip in self.skips)


def uploaded(content, name, **options):
    content = content.encode() if isinstance(content, str) else content
    return Outcome(read_upload, content, name, **options)


def zipped(members, method=zipfile.ZIP_DEFLATED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def pdf(*pages):
    """Each page is its lines of text, or else its drawing commands as bytes."""
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>".encode(),
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ]
    for number, page in enumerate(pages):
        if not isinstance(page, bytes):
            lines = " T* ".join(f"({line}) Tj" for line in page)
            page = f"BT /F 11 Tf 14 TL 50 780 Td {lines} ET".encode("cp1252")
        packed = zlib.compress(page)
        objects += [
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>"
            b"/Contents %d 0 R>>" % (5 + 2 * number),
            b"<</Filter/FlateDecode/Length %d>>stream\n%s\nendstream" % (len(packed), packed),
        ]
    body, offsets = bytearray(b"%PDF-1.4\n"), []
    for number, content in enumerate(objects, 1):
        offsets.append(b"%010d 00000 n \n" % len(body))
        body += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    size = len(objects) + 1
    table = b"xref\n0 %d\n0000000000 65535 f \n%s" % (size, b"".join(offsets))
    trailer = b"trailer<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF" % (size, len(body))
    return bytes(body + table + trailer)


def mail(text=HOAX, subject="", attachments=None, **options):
    message = EmailMessage()
    message["From"], message["To"] = "Inés Quiñones <ines@correo.example>", "avisos@diario.example"
    message["Subject"], message["Date"] = subject, "Thu, 12 Mar 2026 09:00:00 +0100"
    message.set_content(text, **options)
    for name, content in (attachments or {}).items():
        message.add_attachment(content, "application", "octet-stream", filename=name)
    return message


def drawn(*lines, size=(720, 240), ink="black", paper="white"):
    """A picture of some lines, each a text or else its text, place and height."""
    from matplotlib import get_data_path
    from PIL import Image, ImageDraw, ImageFont

    image = Image.new("RGB", size, paper)
    for number, line in enumerate(lines):
        text, place, height = (line, (30, 60 + 38 * number), 28) if isinstance(line, str) else line
        font = ImageFont.truetype(f"{get_data_path()}/fonts/ttf/DejaVuSans.ttf", height)
        ImageDraw.Draw(image).text(place, text, ink, font)
    return image


def scenery(seed, size=(640, 480)):
    """A picture with no words."""
    import numpy as np
    from PIL import Image

    blots = np.random.default_rng(seed).integers(0, 256, (15, 20, 3), np.uint8)
    return Image.fromarray(blots).resize(size, Image.Resampling.BICUBIC)


def saved(image, format="PNG", **options):
    image.save(stream := io.BytesIO(), format, **options)
    return stream.getvalue()


def spoken(text):
    """A WAV of espeak-ng's Spanish voice."""
    command = ["espeak-ng", "-v", "es", "-s", "145", "--stdout", text]
    return subprocess.run(command, capture_output=True, check=True).stdout


def recoded(wav, format, codec, *, video=False):
    import av

    stream = io.BytesIO()
    with av.open(io.BytesIO(wav)) as source, av.open(stream, "w", format) as target:
        pictures = target.add_stream("mpeg4", 1, width=64, height=64) if video else None
        sound = target.add_stream(codec, 48_000)
        if pictures:
            target.mux(pictures.encode(av.VideoFrame.from_image(scenery(0, (64, 64)))))
        for frame in (*source.decode(audio=0), None):
            target.mux(sound.encode(frame))
    return stream.getvalue()
