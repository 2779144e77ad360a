"""Posts and direct messages in the archive that X gives an account's owner."""

import re
from collections.abc import Iterator
from html import unescape
from typing import Any

from contrasta.readers.chat import SYSTEM, ChatMessage, read_chat, time_in
from contrasta.readers.dates import parse_date
from contrasta.readers.json_stream import list_at, text_at, values_at
from contrasta.readers.pending import Found
from contrasta.readers.source import Source, suffix_of

_POSTS = ("item.tweet", "item.noteTweet")
_DIRECT = "item.dmConversation.messages.item"


def read_x_archive(source: Source) -> Iterator[Found]:
    return read_chat(source, _messages(source))


def _messages(source: Source) -> Iterator[ChatMessage]:
    # The files of data/tweets.js are in data/tweets_media, each behind its message's id.
    folder = re.sub(r"^window\.YTD\.(\w+).*", r"\1_media", source.opening, flags=re.DOTALL)
    for path, value in values_at(source, (*_POSTS, _DIRECT)):
        if not isinstance(value, dict) or (path == _DIRECT and "messageCreate" not in value):
            yield ChatMessage(kind=SYSTEM)
        else:
            yield _message(value["messageCreate"] if path == _DIRECT else value, folder)


def _message(value: Any, folder: str) -> ChatMessage:
    number = text_at(value, "id_str", "id", "noteTweetId")
    when = text_at(value, "created_at", "createdAt")
    about = value if isinstance(value, dict) else {}
    text = unescape(text_at(value, "full_text", "text") or text_at(about.get("core"), "text"))
    for link in (*list_at(about.get("entities"), "urls"), *list_at(value, "urls")):
        if short := text_at(link, "url"):
            text = text.replace(short, text_at(link, "expanded_url", "expanded") or short, 1)
    media = list_at(about.get("extended_entities"), "media")
    for item in media:
        text = text.replace(text_at(item, "url"), "")
    links = [*(text_at(item, "media_url_https") for item in media), *list_at(value, "mediaUrls")]
    names = [str(link).partition("?")[0].rpartition("/")[2] for link in links]
    return ChatMessage(
        text,
        text_at(value, "senderId"),
        parse_date(when),
        time_in(when),
        id=number,
        attachments=[f"{folder}/{number}-{name}" for name in names if suffix_of(name)],
    )
