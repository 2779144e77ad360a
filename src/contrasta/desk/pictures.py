"""The picture that an item's text was read from."""

from dataclasses import dataclass, replace

from contrasta.desk.database import Transaction
from contrasta.desk.refusal import Refusal
from contrasta.document import PICTURE_HASH, Article, Failure
from contrasta.readers.formats import PICTURE
from contrasta.readers.pending import Found, Pending, extract, sent_with


@dataclass(frozen=True, slots=True)
class Picture:
    hash: str
    words: str
    """As they were read, without a caption or a reviewer's corrections."""
    content: bytes


def extracted(found: Found) -> tuple[Article | Failure, Picture | None]:
    """What was found, with its text, and its picture if it is one."""
    if not (isinstance(found, Pending) and found.reader == PICTURE.articles):
        return extract(found), None
    own, picture = extract(replace(found, message=None)), None
    if isinstance(own, Article):
        from contrasta.readers.picture import preview

        picture = Picture(own.extra.get(PICTURE_HASH, ""), own.text, preview(found.content))
    return sent_with(found.message, own) if found.message else own, picture


def put(db: Transaction, item: int, picture: Picture) -> None:
    row = (item, picture.hash, picture.words, picture.content)
    db.execute("INSERT INTO desk_pictures VALUES (?, ?, ?, 0, ?)", row)


def exists(db: Transaction, item: int) -> bool:
    return db.execute("SELECT 1 FROM desk_pictures WHERE item = ?", (item,)).fetchone() is not None


def mark_corrected(db: Transaction, item: int) -> None:
    db.execute("UPDATE desk_pictures SET is_corrected = 1 WHERE item = ?", (item,))


def is_corrected(db: Transaction, item: int) -> bool:
    corrected = "SELECT 1 FROM desk_pictures WHERE item = ? AND is_corrected"
    return db.execute(corrected, (item,)).fetchone() is not None


def content(db: Transaction, item: int) -> bytes:
    row = db.execute("SELECT content FROM desk_pictures WHERE item = ?", (item,)).fetchone()
    if row is None:
        raise Refusal("refused_not_found")
    return bytes(row["content"])


def erase(db: Transaction, item: int) -> None:
    db.execute("DELETE FROM desk_pictures WHERE item = ?", (item,))
