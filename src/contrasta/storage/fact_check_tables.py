"""The steps that make the fact-checks' tables."""

import sqlite3
from dataclasses import replace
from itertools import tee

from contrasta.document import FactCheck, Framing, Ruling
from contrasta.storage.fact_check_rows import DESK, completed, to_row


def create(connection: sqlite3.Connection) -> None:
    connection.execute(
        """CREATE TABLE fact_checks (
            id INTEGER PRIMARY KEY,
            page TEXT NOT NULL,
            digest BLOB NOT NULL,
            claim_terms BLOB NOT NULL,
            title_terms BLOB NOT NULL,
            claim TEXT NOT NULL,
            url TEXT NOT NULL,
            publisher TEXT NOT NULL,
            rating TEXT NOT NULL,
            veracity TEXT NOT NULL,
            title TEXT NOT NULL,
            date TEXT NOT NULL,
            source TEXT NOT NULL,
            UNIQUE (page, digest)
        )"""
    )
    connection.execute("CREATE TABLE fact_checks_revision AS SELECT 0 AS revision")


def identify_and_interpret(connection: sqlite3.Connection) -> None:
    """Give each fact-check an id, a language and the claim under review, and drop its terms."""
    connection.execute("ALTER TABLE fact_checks RENAME TO old_fact_checks")
    connection.execute(
        """CREATE TABLE fact_checks (
            number INTEGER PRIMARY KEY AUTOINCREMENT,
            id TEXT NOT NULL UNIQUE,
            page TEXT NOT NULL,
            digest BLOB NOT NULL,
            claim TEXT NOT NULL,
            url TEXT NOT NULL,
            publisher TEXT NOT NULL,
            rating TEXT NOT NULL,
            veracity TEXT NOT NULL,
            title TEXT NOT NULL,
            date TEXT NOT NULL,
            language TEXT NOT NULL,
            licence TEXT NOT NULL,
            appearances TEXT NOT NULL,
            framing TEXT NOT NULL,
            hoax TEXT NOT NULL,
            source TEXT NOT NULL
        )"""
    )
    connection.execute("CREATE INDEX fact_checks_by_page ON fact_checks (page, digest)")
    connection.execute("CREATE INDEX fact_checks_by_date ON fact_checks (date DESC)")
    for event in ("insert", "update", "delete"):
        # Not a counter, which a store that was deleted and filled again could repeat.
        connection.execute(
            f"""CREATE TRIGGER fact_checks_revised_on_{event} AFTER {event} ON fact_checks
                BEGIN UPDATE fact_checks_revision SET revision = random() >> 11; END"""
        )
    _copy_rows(connection)
    connection.execute("DROP TABLE old_fact_checks")


def _copy_rows(connection: sqlite3.Connection) -> None:
    rows, again = tee(
        connection.execute(
            "SELECT id, source, claim, url, publisher, rating, veracity, title, date"
            " FROM old_fact_checks ORDER BY id"
        )
    )
    fact_checks = completed(_fact_check(*row[1:]) for row in again)
    connection.executemany(
        """INSERT INTO fact_checks VALUES (
            :number, :id, :page, :digest, :claim, :url, :publisher, :rating, :veracity, :title,
            :date, :language, :licence, :appearances, :framing, :hoax, :source
        )""",
        (
            to_row(fact_check, source) | {"number": number}
            for (number, source, *_), fact_check in zip(rows, fact_checks, strict=True)
        ),
    )


def _fact_check(source: str, *fields: str) -> FactCheck:
    claim, url, publisher, rating, veracity, title, date = fields
    fact_check = FactCheck(claim, url, publisher, rating, Ruling(veracity), title, date)
    return replace(fact_check, framing=Framing.CLAIM) if source == DESK else fact_check
