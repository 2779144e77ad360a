"""Telegram Desktop's exports: JSON, of one chat or a whole account, and HTML."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from contrasta.readers.chat import (
    NO_TEXT,
    OMITTED,
    STICKER,
    SYSTEM,
    ChatMessage,
    read_chat,
    time_in,
)
from contrasta.readers.dates import parse_date
from contrasta.readers.json_stream import text_at, values_at
from contrasta.readers.markup import by_class, one_line, paragraphs, parse_html, text_of
from contrasta.readers.pending import Found
from contrasta.readers.source import Source

_CHATS = ("", "chats.list.item.", "left_chats.list.item.")
_PATHS = {f"{chat}{key}" for chat in _CHATS for key in ("name", "id", "messages.item")}


def read_telegram_json(source: Source) -> Iterator[Found]:
    return read_chat(source, _in_json(source))


def read_telegram_page(source: Source) -> Iterator[Found]:
    return read_chat(source, _in_page(source))


def _in_json(source: Source) -> Iterator[ChatMessage]:
    """Each chat numbers its own messages, so in an account their ids open with the chat's."""
    name = chat = prefix = ""
    for path, value in values_at(source, _PATHS):
        if path.endswith("name"):
            name = value if isinstance(value, str) else ""
        elif path.endswith("id"):
            chat, name, prefix = name, "", f"{value}/" if "." in path else ""
        else:
            yield _message(value, chat or name, prefix)


def _message(value: Any, chat: str, prefix: str) -> ChatMessage:
    if not isinstance(value, dict) or value.get("type") == "service":
        return ChatMessage(kind=SYSTEM)
    runs = value["text"] if isinstance(value.get("text"), list) else [value]
    text = "".join(run if isinstance(run, str) else text_at(run, "text") for run in runs)
    file, when, number = (
        text_at(value, "photo", "file"),
        text_at(value, "date"),
        text_at(value, "id"),
    )
    return ChatMessage(
        text or text_at(value.get("poll"), "question"),
        text_at(value, "from", "author"),
        parse_date(when),
        time_in(when),
        chat,
        number and prefix + number,
        forwarded_from=text_at(value, "forwarded_from"),
        hidden_links=[link for run in runs if (link := text_at(run, "href"))],
        # In brackets, the export says why it left the file out.
        attachments=[file] if file and not file.startswith("(") else [],
        kind=STICKER if value.get("media_type") == "sticker" else OMITTED if file else NO_TEXT,
    )


def _in_page(source: Source) -> Iterator[ChatMessage]:
    tree = parse_html(source.text(), source.name)
    chat = "".join(text_of(header) for header in by_class(tree, "page_header")[:1])
    sender = ""
    for message in by_class(tree, "message"):
        number = message.get("id", "").removeprefix("message")
        if "service" in message.classes:
            if not number.startswith("-"):  # Those are the headings of days.
                yield ChatMessage(kind=SYSTEM)
            continue
        # A sender's second message in a row has no name, and a forwarded one has two.
        for name in message.xpath("*/*[@class='from_name']")[:1]:
            sender = one_line(name.text or "")
        when = "".join(date.get("title", "") for date in by_class(message, "date")[:1])
        media = by_class(message, "media_wrap")
        links = [link for wrap in media for link in wrap.xpath(".//a/@href") if ":" not in link]
        texts = by_class(message, "text") or by_class(message, "question")
        anchors = [
            anchor for text in texts for anchor in text.xpath(".//a[contains(@href, '://')]")
        ]
        hidden = [a.get("href") for a in anchors if text_of(a).lstrip("@") not in a.get("href")]
        origins = message.xpath(".//*[@class='forwarded body']/*[@class='from_name']/text()[1]")
        yield ChatMessage(
            "\n".join(line for text in texts for line in paragraphs(text)),
            sender,
            parse_date(when),
            time_in(when),
            chat,
            number,
            forwarded_from=one_line("".join(origins)),
            hidden_links=hidden,
            attachments=[unquote(link) for link in links],
            kind=OMITTED if media else NO_TEXT,
        )
