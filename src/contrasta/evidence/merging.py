"""How imported fact-checks join the stored ones: which is which, and whose words stand."""

import sqlite3
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import astuple, dataclass, field, replace
from pathlib import Path

from contrasta.document import FactCheck, Framing, Ruling
from contrasta.errors import StoreError
from contrasta.evidence import search_keys
from contrasta.evidence.edits import as_published, republished
from contrasta.matching.keys import Keys
from contrasta.messages import Words
from contrasta.readers.links import domain_of
from contrasta.storage.fact_check_rows import (
    COLUMNS,
    DESK,
    FIELDS,
    digest_of,
    from_row,
    new_id,
    page_of,
    save,
    to_row,
    usual_id,
)

_FIELDS, _COLUMNS = ", ".join(FIELDS), ", ".join(COLUMNS)
# The two common cases never leave SQLite, which keeps the transaction short.
_DROP_UNCHANGED = f"""
    DELETE FROM incoming WHERE is_first AND ({_FIELDS}) =
        (SELECT {_FIELDS} FROM fact_checks WHERE id = incoming.id)
"""
_IS_NEW = """
    is_first AND id NOT IN (SELECT id FROM fact_checks) AND (has_own_id OR NOT EXISTS (
        SELECT 1 FROM fact_checks WHERE page = incoming.page AND digest = incoming.digest
    ))
"""
_MARK_REPEATS = """
    UPDATE incoming SET is_first = FALSE
    WHERE rowid NOT IN (SELECT min(rowid) FROM incoming GROUP BY id)
        OR NOT has_own_id AND rowid NOT IN (SELECT min(rowid) FROM incoming GROUP BY page, digest)
"""


@dataclass(slots=True)
class Changes:
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    ambiguous: int = field(default=0, compare=False)
    """The rows, new or changed, whose words could be a claim or its denial."""

    def __add__(self, other: "Changes") -> "Changes":
        return Changes(*map(sum, zip(astuple(self), astuple(other), strict=True)))

    def __str__(self) -> str:
        return Words(
            "changes_made", added=self.added, updated=self.updated, unchanged=self.unchanged
        )


@contextmanager
def spooled(fact_checks: Iterable[tuple[FactCheck, Keys]], source: str) -> Iterator[Path]:
    """A private, temporary database that holds the fact-checks as rows, ready for `merge`."""
    rows = (
        to_row(check, source) | keys._asdict() | {"has_own_id": check.id != usual_id(check)}
        for check, keys in fact_checks
    )
    with tempfile.TemporaryDirectory(prefix="contrasta-") as folder:
        path = Path(folder, "incoming.db")
        try:
            with closing(sqlite3.connect(path)) as spool, spool:
                spool.execute("PRAGMA synchronous = OFF")
                names = (*COLUMNS, *Keys._fields, "has_own_id")
                spool.execute(f"CREATE TABLE incoming ({', '.join(names)}, is_first, is_new)")
                marks = f":{', :'.join(names)}, TRUE, FALSE"
                spool.executemany(f"INSERT INTO incoming VALUES ({marks})", rows)
                spool.execute(_MARK_REPEATS)
        except sqlite3.OperationalError as error:
            raise StoreError(Words("import_no_scratch", folder=folder, cause=error)) from error
        yield path


def merge(connection: sqlite3.Connection, spool: Path) -> Changes:
    """Add or correct the spooled fact-checks, in the caller's transaction."""
    connection.execute("ATTACH ? AS spool", (str(spool),))
    changes = Changes(unchanged=connection.execute(_DROP_UNCHANGED).rowcount)
    query = "SELECT count(*) FROM incoming WHERE is_first AND framing = ?"
    (changes.ambiguous,) = connection.execute(query, (Framing.AMBIGUOUS,)).fetchone()
    connection.execute(f"UPDATE incoming SET is_new = TRUE WHERE {_IS_NEW}")
    changes.added = connection.execute(
        f"INSERT INTO fact_checks ({_COLUMNS}) SELECT {_COLUMNS} FROM incoming WHERE is_new"
    ).rowcount
    for row in connection.execute(f"SELECT {_FIELDS}, source FROM incoming WHERE NOT is_new"):
        _merge_one(connection, from_row(row), row[-1], changes)
    search_keys.keep(connection, "incoming")
    return changes


def _merge_one(
    connection: sqlite3.Connection, new: FactCheck, source: str, changes: Changes
) -> None:
    holder = next(_stored(connection, "id = ?", new.id), None)
    if holder and _is_same(holder[0], new):
        found: tuple[FactCheck, str] | None = holder
    elif holder or new.id == usual_id(new):
        found = _by_link_and_claim(connection, new)
    else:
        found = None
    if not found:
        save(connection, replace(new, id=new_id()) if holder else new, source)
        changes.added += 1
        return
    old, old_source = found
    if old_source == DESK or (merged := _still_edited(connection, old, new)) == old:
        changes.unchanged += 1
    else:
        save(connection, merged, old_source if _is_older(new, old) else source)
        changes.updated += 1


def _still_edited(connection: sqlite3.Connection, old: FactCheck, new: FactCheck) -> FactCheck:
    return republished(connection, _merged(as_published(connection, old), new))


def _stored(
    connection: sqlite3.Connection, condition: str, *values: object
) -> Iterator[tuple[FactCheck, str]]:
    query = f"SELECT {_FIELDS}, source FROM fact_checks WHERE {condition} ORDER BY number"
    return ((from_row(row), row[-1]) for row in connection.execute(query, values).fetchall())


def _is_same(old: FactCheck, new: FactCheck) -> bool:
    """An id alone proves nothing, since a file can hold any. A rating may gain its link later."""
    pages = {page_of(old.url), page_of(new.url)} - {""}
    return digest_of(old.claim) == digest_of(new.claim) and len(pages) < 2


def _by_link_and_claim(
    connection: sqlite3.Connection, new: FactCheck
) -> tuple[FactCheck, str] | None:
    """A desk's rating may cite a publisher's link, and is not that publisher's fact-check."""
    key = (page_of(new.url), digest_of(new.claim))
    for old, source in _stored(connection, "page = ? AND digest = ?", *key):
        if source != DESK or (old.publisher, old.rating) == (new.publisher, new.rating):
            return old, source
    return None


def _is_older(one: FactCheck, other: FactCheck) -> bool:
    return "" < one.date < other.date


def _merged(old: FactCheck, new: FactCheck) -> FactCheck:
    """The later review's fields, and the earlier one's where those are empty.

    The ruling, its date and the reading of the claim go together, and a rating outranks none.
    """
    later, earlier = (old, new) if _is_older(new, old) else (new, old)
    ruled = max(later, earlier, key=lambda c: 2 if c.rating else c.veracity is not Ruling.UNRATED)
    unnamed = later.publisher in ("", domain_of(later.url))
    return replace(
        ruled,
        id=old.id,
        claim=old.claim,
        url=old.url or new.url,
        publisher=(unnamed and earlier.publisher) or later.publisher,
        title=later.title or earlier.title,
        date=ruled.date or later.date or earlier.date,
        language=later.language or earlier.language,
        licence=later.licence or earlier.licence,
        appearances=tuple(dict.fromkeys(old.appearances + new.appearances)),
    )
