"""Stable names in place of phone numbers.

There are so few numbers that a plain hash of one is undone in seconds, so the hash has a secret
key. It is made once, in the user's data folder.
"""

import hmac
import os
import re
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from platformdirs import user_data_path

from contrasta.errors import InputError
from contrasta.messages import Words

_GAP = r"[\s().\-\u2010-\u2015\u200e\u200f\u202a-\u202e\u2066-\u2069]"
_NUMBER = rf"\d(?:{_GAP}{{0,3}}\d){{6,14}}"
_ALONE = re.compile(rf"[~+]*{_GAP}*\+?\(?{_NUMBER}{_GAP}*")
_INTERNATIONAL = re.compile(rf"(?<![^\W_])\+ ?{_NUMBER}")
_MENTION = re.compile(rf"(?<!\w)@(?:\u2068?\+{_NUMBER}\u2069?|\d{{9,15}}\b)")

_lent: bytes | None = None


def hide_sender(sender: str) -> str:
    return _pseudonym(sender) if _ALONE.fullmatch(sender) else hide_numbers(sender)


def hide_numbers(name: str) -> str:
    """A chat, and the file that it is exported to, go by the other person's number."""
    return _INTERNATIONAL.sub(lambda number: _pseudonym(number[0]), name)


def hide_mentions(text: str) -> str:
    """Any other number in a text stays: it may be the very thing to check."""
    return _MENTION.sub(lambda mention: f"@{_pseudonym(mention[0])}", text)


def own_key() -> bytes | None:
    """This user's key, for another machine to read with, or None if there cannot be one."""
    with suppress(InputError):
        return _key(_key_file())
    return None


@contextmanager
def lent_key(key: bytes | None) -> Iterator[None]:
    """Give, in this process, the names that the key's owner would."""
    global _lent
    before, _lent = _lent, key
    try:
        yield
    finally:
        _lent = before


def _key_file() -> Path:
    return user_data_path("contrasta", appauthor=False) / "pseudonyms.key"


def _pseudonym(number: str) -> str:
    digits = "".join(str(int(digit)) for digit in re.findall(r"\d", number)).removeprefix("00")
    key = _lent or _key(_key_file())
    return f"tel-{hmac.digest(key, digits.encode(), 'sha256').hex()[:10]}"


@cache
def _key(file: Path) -> bytes:
    try:
        if not file.exists():
            file.parent.mkdir(0o700, parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=file.parent) as draft, suppress(FileExistsError):
                draft.write(secrets.token_bytes(32))
                draft.flush()
                os.link(draft.name, file)  # Of two runs that start at once, one wins.
        return file.read_bytes()
    except OSError as error:
        raise InputError(Words("read_no_key", file=file, cause=error)) from error
