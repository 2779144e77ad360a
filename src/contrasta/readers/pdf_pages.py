"""A program that `pdf` runs: a PDF comes in, and JSON Lines go out.

First come its number of pages and which of them are scans, and then each page's text or picture.
Its argument is how many pages, scans, characters and pixels on a side there may be.
It imports nothing of Contrasta, to start fast.
"""

import json
import sys
from base64 import b64encode

import pypdfium2 as pdfium

_FEW_CHARACTERS = 200
"""A scanner may stamp its name or a date over the picture of a page."""
_MOST_DOTS_A_POINT = 200 / 72


def main(pages: int, scans: int, characters: int, side: int) -> None:
    try:
        document = pdfium.PdfDocument(sys.stdin.buffer.read())
    except pdfium.PdfiumError as error:
        _write(fault="password" if "password" in str(error).lower() else "damaged")
        return
    if len(document) > pages:
        _write(fault="pages")
        return
    texts: list[tuple[str, bool]] = []
    for page in document:
        text = page.get_textpage().get_text_range(errors="replace")
        texts.append((text, len(text.strip()) < _FEW_CHARACTERS and _is_a_picture(page, text)))
        page.close()
        if (characters := characters - len(text)) < 0:
            _write(fault="characters")
            return
    if scans and sum(is_scan for _, is_scan in texts) > scans:
        _write(fault="scans")
        return
    for number, (text, is_scan) in enumerate(texts):
        if is_scan and scans:
            page = document[number]
            scale = min(_MOST_DOTS_A_POINT, side / max(page.get_size()))
            bitmap = page.render(scale=scale, grayscale=True)
            pixels = b64encode(bytes(bitmap.buffer)).decode()
            _write(text=text, scan=[bitmap.width, bitmap.height, bitmap.stride, pixels])
            page.close()
        else:
            _write(text=text, scan=is_scan)


def _is_a_picture(page: pdfium.PdfPage, text: str) -> bool:
    """Whether pictures fill much of a page, or it has no text and something is drawn on it."""
    if not text.strip():
        return next(page.get_objects(), None) is not None
    boxes = (image.get_bounds() for image in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(area > page.get_width() * page.get_height() / 5)


def _write(**line: object) -> None:
    print(json.dumps(line), flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
