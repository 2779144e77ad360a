"""The words in a picture, and the hash by which the picture is known again."""

import io
import warnings
from collections.abc import Iterator

import numpy as np
from pi_heif import register_heif_opener
from PIL import ExifTags, Image, ImageOps

from contrasta.document import PICTURE_HASH, Article
from contrasta.errors import InputError
from contrasta.messages import Words
from contrasta.readers.limits import MAX_MEDIA_SIZE, MAX_PIXELS
from contrasta.readers.links import domain_of
from contrasta.readers.source import Source

# Pillow knows many more, and would hand one of them to Ghostscript.
_FORMATS = ("PNG", "JPEG", "WEBP", "HEIF", "AVIF", "GIF", "BMP", "TIFF")
_PIXELS_KEPT = 12_000_000
_PIXELS_SHOWN = 2_500_000
_HASH_SIDE = 16
_STRIP = 128
_ORIENTATION = ExifTags.Base.Orientation

register_heif_opener()


def read_picture(source: Source) -> Iterator[Article]:
    """A picture with no words is an article with no text, as it may still be a known hoax."""
    try:
        image, frames = _opened(source.read(MAX_MEDIA_SIZE))
    except InputError as error:
        raise source.fault(error) from error
    if frames > 1:
        raise source.error("read_tiff", count=frames)
    from contrasta.readers.ocr import text_in  # It takes seconds, which a refusal need not wait.

    text, fingerprint = text_in(image, source.options.threads), perceptual_hash(image)
    extra = {PICTURE_HASH: fingerprint} if fingerprint else {}
    yield Article(text, id=source.name, domain=domain_of(source.url), url=source.url, extra=extra)


def preview(content: bytes) -> bytes:
    """A picture as any browser shows it: WebP, upright, and without where it was taken."""
    image = _within(_opened(content)[0], _PIXELS_SHOWN)
    image.thumbnail((16_000, 16_000))
    image.save(stream := io.BytesIO(), "WEBP", quality=85, method=2, exif=b"", xmp=b"")
    return stream.getvalue()


def perceptual_hash(image: Image.Image) -> str:
    """pHash in 256 bits: which coarse frequencies are above their median. A blank has none."""
    from scipy.fft import dctn

    small = image.convert("L").resize((4 * _HASH_SIDE,) * 2, Image.Resampling.LANCZOS)
    pixels = np.asarray(small, float)
    if pixels.std() < 2:
        return ""
    coarse = dctn(pixels)[:_HASH_SIDE, :_HASH_SIDE]
    return np.packbits(coarse > np.median(coarse)).tobytes().hex()


def _opened(content: bytes) -> tuple[Image.Image, int]:
    """The picture, upright and opaque, and its number of pages."""
    too_large = Words("read_many_pixels", limit=MAX_PIXELS)
    try:
        with warnings.catch_warnings(action="ignore"):
            image: Image.Image = Image.open(io.BytesIO(content), formats=_FORMATS)
            if image.width * image.height > MAX_PIXELS:
                raise InputError(too_large)
            frames = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
            image.draft("RGB", _size_within(image, _PIXELS_KEPT))
            image = _reduced(image)
            ImageOps.exif_transpose(image, in_place=True)
            return _within(_opaque(image), _PIXELS_KEPT), frames
    except Image.DecompressionBombError as error:
        raise InputError(too_large) from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise InputError(Words("read_picture_damaged")) from error


def _reduced(image: Image.Image) -> Image.Image:
    """A huge picture is shrunk a strip at a time, as each step on the whole would copy it."""
    factor = int((image.width * image.height / _PIXELS_KEPT) ** 0.5)
    if factor < 2:
        return image
    image.load()  # A TIFF is turned upright as it loads.
    mode = "RGBA" if image.has_transparency_data else "RGB"
    small = Image.new(mode, (-(-image.width // factor), -(-image.height // factor)))
    for top in range(0, image.height, _STRIP * factor):
        strip = image.crop((0, top, image.width, min(image.height, top + _STRIP * factor)))
        small.paste(_in_bytes(strip).convert(mode).reduce(factor), (0, top // factor))
    small.getexif()[_ORIENTATION] = image.getexif().get(_ORIENTATION, 1)
    return small


def _in_bytes(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I;16"):
        return Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    return image


def _opaque(image: Image.Image) -> Image.Image:
    image = _in_bytes(image)
    if not image.has_transparency_data:
        return image if image.mode == "RGB" else image.convert("RGB")
    image = _within(image.convert("RGBA"), _PIXELS_KEPT)
    # Light letters on nothing need a dark page behind them.
    light, alpha = np.asarray(image.convert("LA"), np.float32).transpose(2, 0, 1)
    is_light = (light * alpha).sum() > 160 * alpha.sum()
    page = Image.new("RGBA", image.size, "black" if is_light and alpha.mean() < 128 else "white")
    return Image.alpha_composite(page, image).convert("RGB")


def _within(image: Image.Image, pixels: int) -> Image.Image:
    return image.resize(_size_within(image, pixels), reducing_gap=2)


def _size_within(image: Image.Image, pixels: int) -> tuple[int, int]:
    scale = min(1, (pixels / (image.width * image.height)) ** 0.5)
    return max(1, int(image.width * scale)), max(1, int(image.height * scale))
