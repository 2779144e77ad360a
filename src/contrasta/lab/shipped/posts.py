"""The corpora of posts and speech, each read from its own format."""

import csv
import hashlib
import io
import json
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from contrasta.lab.corpora import read_text
from contrasta.text.folding import fold
from contrasta.text.sentences import sentences_of

FROZEN_PERCENT = 25

_WRITTEN = Path(__file__).with_name("written") / "messages"
_OPENING_LETTERS = 50
_LONGEST_TRANSCRIPT_ID = 10
_POST_LENGTH = 400
_TAG = re.compile(r"</?chequeable>")


class Marked(NamedTuple):
    """A post or a sentence, and whether fact-checkers found it worth checking."""

    text: str
    worthy: bool


def opening(text: str) -> str:
    """What copies of one text share, however they were cut or punctuated."""
    return re.sub("[^a-z]", "", fold(text[: 8 * _OPENING_LETTERS]))[:_OPENING_LETTERS]


def is_frozen(text: str) -> bool:
    """Whether a text is kept for scoring. Its copies are kept with it, in every corpus."""
    return int(hashlib.sha256(opening(text).encode()).hexdigest(), 16) % 100 < FROZEN_PERCENT


def json_lines(file: Path, field: str = "text") -> list[str]:
    return [json.loads(line)[field] for line in read_text(file).split("\n") if line.strip()]


def checked_posts(file: Path) -> list[str]:
    """A row often holds its post three times, and then the words in its picture or "None"."""
    posts = (row["post"].removesuffix("None") for row in _rows(read_text(file), ","))
    return [re.sub(r"^(.+? )\1\1", r"\1", post, flags=re.DOTALL).strip() for post in posts]


def replies(file: Path) -> list[str]:
    """Ordinary users' posts that were found to have nothing to do with a hoax."""
    rows = zip(json_lines(file), json_lines(file, "relation"), strict=True)
    return [text for text, relation in rows if relation == "unrelated" and len(text) < _POST_LENGTH]


def diplomats(file: Path) -> list[str]:
    """Their posts that are not propaganda."""
    return [post["text"] for post in json.loads(read_text(file)) if post["value"] == "false"]


def politicians(file: Path, *splits: str) -> list[Marked]:
    """The `train` split marks any claim, and `dev` and `dev_test` those worth checking."""
    with zipfile.ZipFile(file) as archive:
        tables = [archive.read(f"{file.stem}_{split}.tsv").decode() for split in splits]
    return [_marked(row) for table in tables for row in _rows(table)]


def transcripts(file: Path) -> list[Marked]:
    """The file's other rows are damaged copies of the politicians' posts."""
    rows = _rows(read_text(file))
    return [_marked(row) for row in rows if len(row["tweet_id"]) <= _LONGEST_TRANSCRIPT_ID]


def check_worthy(file: Path) -> list[Marked]:
    return [_marked(row) for row in _rows(read_text(file))]


def chequeabot(file: Path) -> Iterator[Marked]:
    """Each sentence, and whether any of it lies between the tags."""
    for line in read_text(file).splitlines():
        pieces = _TAG.split(line)
        tagged = [n % 2 == 1 for n, piece in enumerate(pieces) for _ in piece]
        text = "".join(pieces)
        for sentence in sentences_of(text):
            yield Marked(sentence.of(text), any(tagged[sentence.start : sentence.end]))


def _rows(table: str, delimiter: str = "\t") -> Iterator[dict[str, str]]:
    return csv.DictReader(io.StringIO(table), delimiter=delimiter)


def _marked(row: dict[str, str]) -> Marked:
    return Marked(row["tweet_text"], row["class_label"] in ("1", "Yes"))


def written(name: str) -> dict[str, list[str]]:
    """The model-written lines of one file, under each of its `[headings]`."""
    sections: dict[str, list[str]] = {}
    for line in read_text(_WRITTEN / f"{name}.txt").splitlines():
        if line.startswith("[") and line.endswith("]"):
            lines = sections.setdefault(line[1:-1], [])
        elif line and not line.startswith("# "):
            lines.append(line)
    return sections
