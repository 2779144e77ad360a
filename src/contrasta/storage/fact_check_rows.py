"""A fact-check as a row: its id, what it is known by, and what is worked out before it is kept."""

import hashlib
import json
import re
import secrets
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, replace
from typing import Any

from contrasta.document import FactCheck, Framing, Ruling
from contrasta.readers.link_keys import link_key
from contrasta.readers.links import domain_of

DESK = "desk"
"""The source of the newsroom's own ratings, which are taken as written."""
FIELDS = tuple(field.name for field in fields(FactCheck))
COLUMNS = (*FIELDS, "page", "digest", "source", "links")

_ID_BYTES = 10
_ID = re.compile(rf"fc-[0-9a-f]{{{2 * _ID_BYTES}}}")
_SITE_PREFIX = re.compile(r"^https?://(?:www\.)?", re.IGNORECASE)


def new_id() -> str:
    return f"fc-{secrets.token_hex(_ID_BYTES)}"


def usual_id(fact_check: FactCheck) -> str:
    """The id that any store gives this link and claim when they come without one."""
    key = digest_of(fact_check.claim) + page_of(fact_check.url).encode()
    return f"fc-{hashlib.blake2b(key, digest_size=_ID_BYTES).hexdigest()}"


def is_id(text: str) -> bool:
    """Whether a store gave this id. Other programs' ids, such as row numbers, mean nothing here."""
    return bool(_ID.fullmatch(text))


def page_of(url: str) -> str:
    return _SITE_PREFIX.sub("", url.strip()).rstrip("/")


def digest_of(claim: str) -> bytes:
    return hashlib.blake2b(" ".join(claim.casefold().split()).encode(), digest_size=8).digest()


def claim_digest(under_review: str, framing: str) -> bytes:
    """What a match keeps of the claim that it was made for."""
    return digest_of(f"{framing} {under_review}")


def completed(
    fact_checks: Iterable[FactCheck], *, headlines: bool | None = None
) -> Iterator[FactCheck]:
    """Each with all that is worked out on import. One that a store exported is left as it is."""
    from contrasta.matching.headlines import interpret

    identified = (check if is_id(check.id) else _identified(check) for check in fact_checks)
    return interpret(identified, headlines=headlines)


def language_of(fact_check: FactCheck) -> str:
    from contrasta.text.language import identify

    return fact_check.language or identify(f"{fact_check.claim}\n{fact_check.title}")


def _identified(fact_check: FactCheck) -> FactCheck:
    return replace(
        fact_check,
        id=usual_id(fact_check),
        publisher=fact_check.publisher or domain_of(fact_check.url),
        language=language_of(fact_check),
    )


def to_row(fact_check: FactCheck, source: str) -> dict[str, Any]:
    """The value of each of `COLUMNS`."""
    return {name: getattr(fact_check, name) for name in FIELDS} | {
        "appearances": json.dumps(fact_check.appearances, ensure_ascii=False),
        "page": page_of(fact_check.url),
        "digest": digest_of(fact_check.claim),
        "source": source,
        "links": json.dumps(_links_of(fact_check)),
    }


def _links_of(fact_check: FactCheck) -> list[str]:
    """The appearances that are evidence. A home page is none, nor is the review's own link."""
    keys = set(map(link_key, fact_check.appearances))
    return sorted(keys and keys - {"", link_key(fact_check.url)})


def from_row(row: Sequence[Any]) -> FactCheck:
    """The fact-check in a row that opens with `FIELDS`."""
    values = dict(zip(FIELDS, row, strict=False))
    values["veracity"] = Ruling(values["veracity"])
    values["appearances"] = tuple(json.loads(values["appearances"]))
    values["framing"] = Framing(values["framing"])
    return FactCheck(**values)


def save(connection: sqlite3.Connection, fact_check: FactCheck, source: str) -> None:
    """Write the row with this id, which keeps its number. The same values again are no write."""
    names, new = ", ".join(COLUMNS), ", ".join(f"excluded.{name}" for name in COLUMNS)
    connection.execute(
        f"""INSERT INTO fact_checks ({names}) VALUES (:{", :".join(COLUMNS)})
            ON CONFLICT (id) DO UPDATE SET ({names}) = ({new}) WHERE ({names}) != ({new})""",
        to_row(fact_check, source),
    )
