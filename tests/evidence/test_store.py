import os
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from dataclasses import replace

import pytest

from contrasta.document import FactCheck, Framing, Ruling
from contrasta.errors import StoreError
from contrasta.evidence import Store, open_matcher
from contrasta.evidence.merging import Changes
from contrasta.evidence.search import search
from contrasta.evidence.store import Filter, by_ids, by_numbers, delete
from contrasta.storage.fact_check_rows import completed
from contrasta.storage.file import backup, connect

(GARLIC,) = completed(
    [FactCheck("El ajo cura la gripe", "https://lupa.example/a", "Lupa", "Falso", Ruling.FALSE)]
)

# Writes more than SQLite's cache holds, then waits in the middle of its transaction.
STALLED_IMPORT = """
import sys
from contrasta.document import FactCheck, Framing
from contrasta.evidence import merging, store

def stalled(connection, spool, merge=merging.merge):
    merge(connection, spool)
    print("halfway", flush=True)
    input()

merging.merge = stalled
known = {"publisher": "x" * 10_000, "language": "es", "framing": Framing.CLAIM}
store.Store(sys.argv[1]).add(FactCheck(f"bulo {n}", f"u{n}", **known) for n in range(500))
"""


@contextmanager
def stalled_import(store):
    command = [sys.executable, "-c", STALLED_IMPORT, str(store.path)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    env = os.environ | {"TMPDIR": str(store.path.parent)}
    with subprocess.Popen(command, env=env, **pipes) as writer:
        assert writer.stdout.readline() == b"halfway\n"
        yield writer


def test_adding_twice_changes_nothing(store):
    assert store.add([GARLIC]) == Changes(added=1)
    revision = store.revision()
    respelt = replace(
        GARLIC, id="", claim="el ajo  cura la gripe", url="http://www.lupa.example/a/"
    )
    assert store.add([GARLIC, respelt]) == Changes(unchanged=2)
    assert (list(store), store.revision()) == ([GARLIC], revision)


def test_a_corrected_rating_replaces_the_old_one_but_a_missing_one_does_not(store):
    corrected = replace(GARLIC, rating="Engañoso", veracity=Ruling.MIXED)
    store.add([GARLIC])
    assert store.add([corrected]) == Changes(updated=1)
    store.add([FactCheck(GARLIC.claim, GARLIC.url)])
    assert list(store) == [corrected]


def test_one_url_reviews_several_claims(store):
    others = [replace(GARLIC, claim=f"La {plant} cura la gripe") for plant in ("menta", "salvia")]
    store.add([GARLIC, *others])
    assert store.remove(GARLIC.url, GARLIC.claim) == 1
    assert [check.claim for check in store] == [check.claim for check in others]
    assert store.remove(GARLIC.url) == 2


def test_a_reader_works_while_a_writer_imports(store):
    store.add([GARLIC])
    with stalled_import(store) as writer:
        assert [check for check, _ in next(search(store, ["ajo bulo"]))] == [GARLIC]
        writer.communicate(b"\n")
    assert len(store) == 501


def test_others_write_while_an_import_is_read(store, put):
    def slow():
        yield GARLIC
        put(store, replace(GARLIC, id="", claim="La menta cura"))

    calls = []
    assert store.add(slow(), progress=lambda *call: calls.append(call)) == Changes(added=1)
    assert (len(store), calls[0]) == (2, (1, None))


def test_a_put_replaces_the_whole_fact_check_and_keeps_its_number(store, put):
    first, twin = put(store, *[replace(GARLIC, id="")] * 2)
    revisions = [store.revision()]
    edited = FactCheck("No es cierto que llueva", "", id=first.id, framing=Framing.CLAIM)
    for _ in range(2):
        put(store, edited)
        revisions.append(store.revision())
    assert revisions[0] != revisions[1] == revisions[2]
    with connect(store.path, write=True) as connection:
        assert list(by_numbers(connection, [2, 9, 1]).items()) == [(2, twin), (1, edited)]
        assert (delete(connection, twin.id), delete(connection, twin.id)) == (True, False)
        assert by_ids(connection, [twin.id, first.id]) == {first.id: edited}
    assert store.revision() != revisions[2]
    put(store, twin)
    with connect(store.path) as connection:
        assert by_numbers(connection, [2]) == {}


@pytest.mark.parametrize(
    ("only", "claims"),
    [
        (Filter(), "abc"),
        (Filter(publisher="ÁTICO"), "a"),
        (Filter(publisher="%"), ""),
        (Filter(veracity=Ruling.FALSE), "bc"),
        (Filter(since="2024-01-02"), "a"),
        (Filter(until="2024-01-01"), "b"),
        (Filter(language="ca", source="uno.csv"), "b"),
        (Filter(source="dos.csv"), "c"),
    ],
)
def test_the_archive_filters_counts_and_pages(store, only, claims):
    a = FactCheck("a", "u", "El Ático", "Cierto", Ruling.TRUE, date="2024-01-02", language="es")
    b = FactCheck("b", "u", "Lupa", "Falso", Ruling.FALSE, date="2024-01-01", language="ca")
    store.add([b, a], "uno.csv")
    store.add([replace(b, claim="c", date="")], "dos.csv")
    assert "".join(check.claim for check in store.select(only)) == claims
    assert "".join(check.claim for check in store.select(only, limit=1, offset=1)) == claims[1:2]
    assert store.count(only) == sum(store.count_by("publisher", only).values()) == len(claims)


def test_a_killed_import_leaves_the_store_whole(store):
    store.add([GARLIC])
    with stalled_import(store) as writer:
        writer.kill()
    assert list(store) == [GARLIC]
    with closing(sqlite3.connect(store.path)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert store.add([replace(GARLIC, url="otra")]) == Changes(added=1)


@pytest.mark.parametrize(
    ("pragma", "message"), [("user_version = 99", "format 99"), ("application_id = 7", "another")]
)
def test_a_newer_or_foreign_database_is_refused_untouched(store, pragma, message):
    store.add([GARLIC])
    with closing(sqlite3.connect(store.path)) as connection:
        connection.execute(f"PRAGMA {pragma}")
    content = store.path.read_bytes()
    for use in (lambda: store.add([GARLIC]), lambda: open_matcher(store.path), store.__len__):
        with pytest.raises(StoreError, match=message):
            use()
    assert (store.path.read_bytes(), list(store.path.parent.iterdir())) == (content, [store.path])


def test_a_file_that_is_no_database_is_refused_untouched(store):
    store.path.write_text("mis notas " * 100)
    with pytest.raises(StoreError, match="not a database"):
        store.add([GARLIC])
    assert store.path.read_text() == "mis notas " * 100


def test_a_backup_is_complete_in_one_file(store, tmp_path):
    store.add([GARLIC])
    backup(store.path, tmp_path / "copy.db")
    assert list(Store(tmp_path / "copy.db")) == [GARLIC]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["copy.db", "store.db"]
