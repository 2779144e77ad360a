"""Chats of Messenger and Instagram, as Meta's "Download your information" gives them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from contrasta.readers.chat import (
    DELETED,
    NO_TEXT,
    STICKER,
    SYSTEM,
    ChatMessage,
    date_and_time,
    read_chat,
)
from contrasta.readers.dates import parse_date
from contrasta.readers.decoding import without_mojibake
from contrasta.readers.json_stream import list_at, text_at, values_at
from contrasta.readers.markup import by_class, paragraphs, parse_html, text_of
from contrasta.readers.pending import Found
from contrasta.readers.source import Source

_MEDIA = ("photos", "videos", "audio_files", "files", "media")
# Meta's own words, which it puts where a message's go.
_REACTION = re.compile(
    r"(?:\S+ )?(?:liked a message|reacted \S+ to your message|reaccionó con \S+ a tu mensaje)\.?",
    re.IGNORECASE,
)
_SENT = re.compile(
    r"\A(?:\S+ ){0,4}(?:sent an attachment|(?:envió|enviaste|ha enviado|has enviado) "
    r"un archivo adjunto)\.$",
    re.IGNORECASE | re.MULTILINE,
)


def read_meta_json(source: Source) -> Iterator[Found]:
    values = values_at(source, ["messages.item"])
    return read_chat(source, (_in_own_words(_message(value)) for _, value in values))


def read_meta_page(source: Source) -> Iterator[Found]:
    return read_chat(source, map(_in_own_words, _in_page(source)))


def _message(value: Any) -> ChatMessage:
    if not isinstance(value, dict) or "call_duration" in value:
        return ChatMessage(kind=SYSTEM)
    if value.get("is_unsent") or value.get("isUnsent"):
        return ChatMessage(kind=DELETED)
    text, share = text_at(value, "content", "text"), value.get("share")
    shared = [part for key in ("share_text", "link") if (part := text_at(share, key)) not in text]
    files = (text_at(file, "uri") for key in _MEDIA for file in list_at(value, key))
    return ChatMessage(
        _mended("\n".join((text, *shared))),
        _mended(text_at(value, "sender_name", "senderName")),
        *date_and_time(text_at(value, "timestamp_ms", "timestamp")),
        attachments=[_beside_the_chat(file) for file in files if file],
        kind=STICKER if "sticker" in value else NO_TEXT,
    )


def _in_own_words(message: ChatMessage) -> ChatMessage:
    if _REACTION.fullmatch(message.text.strip()):
        return ChatMessage(kind=SYSTEM)
    return replace(message, text=_SENT.sub("", message.text))


def _mended(text: str) -> str:
    """Meta escapes UTF-8 byte by byte, unless the chat is an encrypted one."""
    try:
        return text.encode("latin-1").decode()
    except UnicodeError:
        return without_mojibake(text)


def _beside_the_chat(path: str) -> str:
    """Paths start at the top of the export, and end in a folder beside the chat's file."""
    return "/".join(path.split("/")[-2:])


def _in_page(source: Source) -> Iterator[ChatMessage]:
    for message in by_class(parse_html(source.text(), source.name), "_a6-g"):
        sender, body, when = (by_class(message, name) for name in ("_a6-h", "_a6-p", "_a6-o"))
        if not (body and when):
            yield ChatMessage(kind=SYSTEM)
            continue
        files = [path for path in body[0].xpath(".//@src") if ":" not in path]
        for reactions in body[0].findall(".//ul"):
            reactions.clear()
        yield ChatMessage(
            "\n".join(paragraphs(body[0])),
            "".join(map(text_of, sender[:1])),
            parse_date(text_of(when[0])),
            attachments=list(map(_beside_the_chat, files)),
        )
