"""The lines of text in a picture, by RapidOCR, whose models come in its package.

Lines are found on a small copy, which is quick, and read from the picture itself.
"""

import threading
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from rapidocr import RapidOCR
from rapidocr.utils.process_img import get_rotate_crop_image

from contrasta.model import runtime
from contrasta.readers.screen import Line, arrange

_PIXELS_SEARCHED = 450_000
_MOST_PIXELS_SEARCHED = 4_000_000
_LEAST_LINE_HEIGHT = 13
"""In the small copy. Finer print is looked for again, in a larger one."""
_SURE, _LEGIBLE = 0.93, 0.6
_MOST_SLENDER = 100

_lock = threading.Lock()


def text_in(image: Image.Image, threads: int | None = None, *, is_screen: bool = True) -> str:
    """Its paragraphs, whichever way up it is. A screen's clock and buttons are left out."""
    with _lock:
        engine = _engine(threads)
        image = image.convert("RGB")
        boxes = _boxes(engine, image)
        wide, tall = _sides(boxes)
        if tall[tall > 1.5 * wide].sum() > wide[wide > 1.5 * tall].sum():
            image = image.transpose(Image.Transpose.ROTATE_90)
            boxes = _boxes(engine, image)
        read = _read(engine, image, boxes)
        if read and _sureness(read) < _SURE:
            turned = image.transpose(Image.Transpose.ROTATE_180)
            opposite = np.roll(np.array(image.size, np.float32) - boxes, 2, axis=1)
            longest = np.argsort(_sides(boxes)[0])[-3:]
            if _sureness(_read(engine, turned, opposite[longest])) > _sureness(
                [read[n] for n in longest]
            ):
                boxes, read = opposite, _read(engine, turned, opposite)
    lines = [
        Line(text.strip(), *box.min(axis=0).tolist(), *box.max(axis=0).tolist())
        for (text, score), box in zip(read, _levelled(boxes), strict=True)
        if score >= _LEGIBLE and text.strip()
    ]
    return arrange(lines, image.size if is_screen else None)


@cache
def _engine(threads: int | None) -> Any:
    runtime.library()
    return RapidOCR(
        params={
            "Global.log_level": "critical",
            "Global.use_cls": False,
            "Global.use_rec": False,
            "Global.use_preprocess_img": False,
            "Global.use_vertical_padding": False,
            "Det.limit_side_len": 32,
            "Rec.rec_batch_num": 1,  # A batch is padded to its longest line.
            "EngineConfig.onnxruntime.intra_op_num_threads": threads or -1,
            "EngineConfig.onnxruntime.enable_cpu_mem_arena": True,
        }
    )


def _boxes(engine: Any, image: Image.Image) -> NDArray[np.float32]:
    """The four corners of each line, clockwise from its top left."""
    area = image.width * image.height
    length = max(1, max(image.size) / min(image.size) / 2)
    most = min(2, (_MOST_PIXELS_SEARCHED / area) ** 0.5)
    scale = min(most, (_PIXELS_SEARCHED * length / area) ** 0.5)
    boxes = _boxes_at(engine, image, scale)
    height = np.median(np.minimum(*_sides(boxes))) if len(boxes) else 0
    if height * scale < _LEAST_LINE_HEIGHT and scale < 1 and (height or area > 2_000_000):
        boxes = _boxes_at(engine, image, min(most, 1.8 * scale))
    wide, tall = _sides(boxes)
    return boxes[np.maximum(wide, tall) < _MOST_SLENDER * np.minimum(wide, tall)]


def _boxes_at(engine: Any, image: Image.Image, scale: float) -> NDArray[np.float32]:
    width, height = (min(12_000, max(32, round(side * scale / 32) * 32)) for side in image.size)
    found = engine(image.resize((width, height), Image.Resampling.BILINEAR)).boxes
    boxes = np.zeros((0, 4, 2)) if found is None else found
    return np.asarray(boxes * np.divide(image.size, (width, height)), np.float32)


def _read(engine: Any, image: Image.Image, boxes: NDArray[np.float32]) -> list[tuple[str, float]]:
    if not len(boxes):
        return []
    pixels = np.ascontiguousarray(np.asarray(image)[:, :, ::-1])
    found = engine.recognize_txt([get_rotate_crop_image(pixels, box.copy()) for box in boxes])
    return list(zip(found.txts, found.scores, strict=True))


def _sureness(read: list[tuple[str, float]]) -> float:
    return sum(len(text) * score for text, score in read) / max(1, sum(len(t) for t, _ in read))


def _sides(boxes: NDArray[np.float32]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    wide, tall = (np.linalg.norm(boxes[:, corner] - boxes[:, 0], axis=1) for corner in (1, 3))
    return wide, tall


def _levelled(boxes: NDArray[np.float32]) -> NDArray[np.float32]:
    """The boxes as they would lie had the photograph been taken straight."""
    across, down = (boxes[:, 1] - boxes[:, 0]).sum(axis=0)
    angle = np.arctan2(down, across)
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    return np.asarray(boxes @ turn, np.float32)
