"""What the readers of chats share: from messages to articles, with all the rest accounted for."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import PurePath

from contrasta.document import HIDDEN_LINKS, Article, Failure
from contrasta.errors import InputError
from contrasta.messages import Words
from contrasta.readers.account import File, attachment_kind
from contrasta.readers.articles import read_file
from contrasta.readers.formats import format_named
from contrasta.readers.pending import Found, Pending, sent_with
from contrasta.readers.pseudonyms import hide_mentions, hide_sender
from contrasta.readers.source import Source, suffix_of

SYSTEM, STICKER = Words("skip_system"), Words("skip_sticker")
OMITTED, DELETED, NO_TEXT = Words("skip_omitted"), Words("skip_deleted"), Words("skip_no_text")


@dataclass(frozen=True, slots=True)
class ChatMessage:
    text: str = ""
    sender: str = ""
    date: str = ""
    time: str = ""
    chat: str = ""
    id: str = ""
    url: str = ""
    forwarded_from: str = ""
    hidden_links: Sequence[str] = ()
    attachments: Sequence[str] = ()
    """Paths from the folder of the chat's file."""
    kind: str = NO_TEXT
    """What it is counted as, if there is nothing in it to read."""


def date_and_time(milliseconds: object) -> tuple[str, str]:
    """The date and the time of a Unix timestamp, in UTC."""
    try:
        when = datetime.fromtimestamp(float(str(milliseconds)) / 1000, UTC)
    except (ValueError, OverflowError, OSError):
        return "", ""
    return str(when.date()), f"{when:%H:%M}"


def time_in(when: str) -> str:
    """The hour and the minute of a written date, or else ""."""
    return found[0] if (found := re.search(r"(?<=[T ])\d\d:\d\d", when)) else ""


def read_chat(source: Source, messages: Iterable[ChatMessage]) -> Iterator[Found]:
    """A message's id is the export's own, or else its place among all the chat's messages."""
    skipped: Counter[str] = Counter()
    number = 0
    for number, message in enumerate(messages, 1):
        name = source.id_of(message.id or number)
        if not source.options.keep_phones:
            message = replace(
                message,
                text=hide_mentions(message.text),
                sender=hide_sender(message.sender),
                chat=hide_sender(message.chat),
                forwarded_from=hide_sender(message.forwarded_from),
            )
        try:
            article = _article(message, name)
        except InputError as error:
            yield source.failure(name, "message", number, error)
            continue
        files = [file for path in message.attachments if (file := _find(source, path, skipped))]
        if files:
            yield from _with_attachments(source, article, files)
        elif article.text:
            yield article
        elif not message.attachments:
            skipped[message.kind] += 1
    if not number:
        raise source.error("read_no_messages")
    source.skip_all(skipped)


def _article(message: ChatMessage, name: str) -> Article:
    extra = {
        "time": message.time,
        "chat": message.chat,
        "forwarded_from": message.forwarded_from,
        HIDDEN_LINKS: " ".join(message.hidden_links),
    }
    return Article(
        message.text,
        id=name,
        author=message.sender,
        date=message.date,
        url=message.url,
        extra={key: value for key, value in extra.items() if value},
    )


def _find(source: Source, path: str, skipped: Counter[str]) -> File | None:
    file = source.file.beside(path) if source.file else None
    if file is None:
        skipped[Words("skip_absent")] += 1
    elif file.key in source.ledger.read_alone:
        skipped[Words("skip_apart")] += 1
    else:
        source.ledger.attached.add(file.key)
        if _is_sticker(path):
            skipped[STICKER] += 1
        elif not format_named(suffix := suffix_of(path)):
            skipped[attachment_kind(suffix)] += 1
        else:
            return file
    return None


def _is_sticker(path: str) -> bool:
    return path.startswith(("STK-", "stickers/")) or "-STICKER-" in path


def _with_attachments(source: Source, message: Article, files: Sequence[File]) -> Iterator[Found]:
    """The first file joins its message, if it is one document. Others have reports of their own."""
    for place, file in enumerate(files, 1):
        name = source.options.shown(file.name)
        about = replace(message, extra={**message.extra, "attachment": PurePath(name).name})
        if place > 1:
            about = replace(about, text="", id=f"{message.id}.{place}")
        is_told = not about.text
        for found in read_file(file, source.inner()):
            if isinstance(found, Pending) and found.name == name:
                yield replace(found, message=about)
                is_told = True
            elif isinstance(found, Failure) and found.id == name and not is_told:
                yield sent_with(about, found)
                is_told = True
            else:
                if not is_told:
                    yield about
                is_told = True
                yield sent_by(found, about.author, about.date)
        if not is_told:
            yield about


def sent_by(found: Found, author: str, date: str) -> Found:
    """What came attached has its message's sender and date, unless it has its own."""
    if isinstance(found, Article):
        return replace(found, author=found.author or author, date=found.date or date)
    if isinstance(found, Pending) and not found.message:
        return replace(found, message=Article("", id=found.name, author=author, date=date))
    return found
