"""What every source does with the fields that it has read."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from contrasta.document import FactCheck, Framing, Ruling, normalise
from contrasta.evidence.ratings import ruling_in_words, ruling_of
from contrasta.messages import Words, at
from contrasta.readers.links import is_url
from contrasta.storage.fact_check_rows import FIELDS, is_id

MAX_FIELD_LENGTH = 20_000
"""Characters in a claim, a title or a link: some ten pages."""

_TEXTS = ("claim", "url", "publisher", "rating", "title", "date", "language", "licence", "hoax")
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\xa0\ud800-\udfff]")
_BARE_LINK = re.compile(r"(?:[\w-]{1,63}\.){1,6}[a-z]{2,12}/\S+", re.IGNORECASE)
_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Skipped:
    """An entry that is no fact-check. It takes one's place, so that the rest can be read."""

    reason: str

    def __str__(self) -> str:
        return self.reason


Entry = FactCheck | Skipped


def placed(entry: Entry, where: str) -> Entry:
    return Skipped(at(where, entry.reason)) if isinstance(entry, Skipped) else entry


def cleaned(fact_check: FactCheck) -> Entry:
    """A publisher's fact-check, fit to be stored."""
    links = tuple(filter(is_url, map(_with_scheme, fact_check.appearances)))
    entry = _checked(
        replace(fact_check, appearances=links),
        lambda text: normalise(_UNPRINTABLE.sub(" ", normalise(text))),
    )
    if isinstance(entry, FactCheck) and not entry.url:
        return Skipped(Words("import_no_link", claim=repr(entry.claim[:60])))
    return entry


def _with_scheme(link: str) -> str:
    return f"https://{link}" if _BARE_LINK.fullmatch(link) else link


def to_fields(fact_check: FactCheck) -> dict[str, str]:
    """Every field as text, with a line for each appearance."""
    values = {name: getattr(fact_check, name) for name in FIELDS}
    values["appearances"] = "\n".join(fact_check.appearances)
    return {name: str(value or "") for name, value in values.items()}


def is_exported(fields: Mapping[str, Any]) -> bool:
    """Whether these fields are a store's own export, by its kind of id and its framing."""
    return is_id(fields.get("id", "")) and fields.get("framing") in tuple(Framing)


def restored(fields: Mapping[str, str]) -> Entry:
    """The fact-check that `to_fields` described, as written. It may be a rating with no link."""
    fact_check = FactCheck(
        **{name: fields.get(name, "") for name in _TEXTS},
        # A spreadsheet saves "false" as FALSE or FALSO.
        veracity=ruling_of(fields.get("veracity", "")),
        id=fields["id"],
        appearances=tuple(filter(None, fields.get("appearances", "").split("\n"))),
        framing=Framing(fields["framing"]),
    )
    if (ruling := ruling_in_words(fact_check.rating)) not in (None, fact_check.veracity):
        # The rating was corrected in the file. A true one is never a correction's.
        fact_check = replace(fact_check, veracity=ruling)
        if ruling is Ruling.TRUE:
            fact_check = replace(fact_check, framing=Framing.CLAIM, hoax="")
    return _checked(fact_check, lambda text: _UNSTORABLE.sub(" ", text))


def _checked(fact_check: FactCheck, clean: Callable[[str], str]) -> Entry:
    texts: dict[str, Any] = {name: getattr(fact_check, name) for name in _TEXTS}
    if any(len(text) > MAX_FIELD_LENGTH for text in (*texts.values(), *fact_check.appearances)):
        return Skipped(Words("import_long_field", limit=MAX_FIELD_LENGTH))
    texts = {name: text and clean(text) for name, text in texts.items()}
    if not texts["claim"].strip():
        url = texts["url"] or Words("import_linkless")
        return Skipped(Words("import_no_claim", url=url))
    links = (clean(link).replace("\n", " ") for link in fact_check.appearances)
    return replace(fact_check, **texts, appearances=tuple(dict.fromkeys(links)))
