"""How the exports of chats are told from other JSON and other pages.

To name a text column is to ask for a JSON export as a plain table.
"""

import re
from collections.abc import Sequence

from contrasta.readers.columns import Field, candidates
from contrasta.readers.source import Source

_TELEGRAM = re.compile(
    rb'"type": ?"(?:personal_chat|bot_chat|saved_messages|replies|verification_codes'
    rb'|(?:private|public)_(?:group|supergroup|channel))"|"personal_information": ?\{'
)
_META = re.compile(rb'"sender(?:_n|N)ame": ?"')
_TEXT = Field("text", "content, full text")


def _wants_any_column(source: Source, fields: Sequence[Field]) -> bool:
    return all(candidates(_TEXT, [field.column]) for field in fields if field.column)


def is_telegram_json(source: Source, fields: Sequence[Field]) -> bool:
    has_chats = b'"messages"' in source.head or b'"personal_information"' in source.head
    return has_chats and _is_export(source, fields) and bool(_TELEGRAM.search(source.head))


def is_meta_json(source: Source, fields: Sequence[Field]) -> bool:
    has_chat = b'"participants"' in source.head and b'"messages"' in source.head
    return has_chat and _is_export(source, fields) and bool(_META.search(source.head))


def is_x_archive(source: Source, fields: Sequence[Field]) -> bool:
    names = (b'"full_text"', b'"noteTweet"', b'"dmConversation"')
    return _wants_any_column(source, fields) and any(name in source.head for name in names)


def is_telegram_page(source: Source, fields: Sequence[Field]) -> bool:
    return b'class="history"' in source.head and b'class="message default' in source.head


def is_meta_page(source: Source, fields: Sequence[Field]) -> bool:
    return all(name in source.head for name in (b"_a6-g", b'_a6-p"', b'_a6-o"'))


def _is_export(source: Source, fields: Sequence[Field]) -> bool:
    """An export is one object. JSON Lines may hold the same names."""
    return _wants_any_column(source, fields) and not re.match(rb"[^\n]*\}\s*\n\{", source.head)
