"""What one reading carries from file to file: the user's choices, and the account of its files."""

from collections import Counter
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import BinaryIO, Protocol

from contrasta.defaults import SPEECH_MODEL
from contrasta.messages import Words, edited


@dataclass(frozen=True, slots=True)
class Options:
    text_column: str | None = None
    encoding: str | None = None
    keep_phones: bool = False
    speech_model: str = SPEECH_MODEL
    threads: int | None = None
    """Cores for reading a picture or a recording. None is all of them."""

    def shown(self, name: str) -> str:
        """A file's name as reports give it. WhatsApp names an export after a phone number."""
        if self.keep_phones or "whatsapp" not in name.lower():
            return name
        from contrasta.readers.pseudonyms import hide_numbers

        return edited(name, hide_numbers)


class Skip(Words):
    """A line that says what was left out. `number` is how many files, sheets or messages."""

    number: int = 1


def attachment_kind(suffix: str) -> Words:
    """What an attachment that no reader takes is counted as."""
    return Words("skip_attachment", suffix=suffix) if suffix else Words("skip_bare_attachment")


class File(Protocol):
    """A file on the disk, in an archive or in an email."""

    @property
    def name(self) -> str: ...

    @property
    def key(self) -> str:
        """The same however the file is reached."""

    def open(self) -> AbstractContextManager[BinaryIO]: ...

    def beside(self, path: str) -> "File | None":
        """The file at a path from this one's folder, if there is one."""


@dataclass(slots=True)
class Ledger:
    """The keys of files that were read, so that an attachment is not reported twice."""

    attached: set[str] = field(default_factory=set)
    read_alone: set[str] = field(default_factory=set)


@dataclass(slots=True)
class Packed:
    """An archive's size, and all that has been found in it."""

    size: int
    unpacked: int = 0
    files: int = 0


@dataclass(frozen=True, slots=True)
class Context:
    options: Options = field(default_factory=Options)
    on_skip: Callable[[Skip], object] | None = None
    is_one_of_many: bool = False
    ledger: Ledger = field(default_factory=Ledger)
    depth: int = 0
    """How many archives, emails and chats the file is inside."""
    packed: Packed | None = None

    def skip(self, name: str, what: str, number: int = 1) -> None:
        if self.on_skip:
            skip = Skip("error_at", where=name, cause=what)
            skip.number = number
            self.on_skip(skip)

    def skip_all(self, name: str, kinds: Counter[str]) -> None:
        if total := kinds.total():
            listed = [Words("skip_kind", count=n, kind=kind) for kind, n in kinds.most_common()]
            self.skip(name, Words("skip_all", count=total, kinds=listed), total)
