import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from dataclasses import replace

import pytest

from contrasta.document import FactCheck, Ruling
from contrasta.errors import StoreError
from contrasta.evidence import Store, open_matcher
from contrasta.evidence.merging import Changes
from contrasta.evidence.search import search
from contrasta.storage.file import backup

GARLIC = FactCheck("El ajo cura la gripe", "https://lupa.example/a", "Lupa", "Falso", Ruling.FALSE)

# Writes more than SQLite's cache holds, then waits in the middle of its transaction.
STALLED_IMPORT = """
import sys
from contrasta.document import FactCheck
from contrasta.evidence import Store

def rows():
    yield from (FactCheck(f"bulo {n}", f"u{n}", publisher="x" * 2000) for n in range(3000))
    print("halfway", flush=True)
    input()

Store(sys.argv[1]).add(rows())
"""


@contextmanager
def stalled_import(store):
    command = [sys.executable, "-c", STALLED_IMPORT, str(store.path)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        assert writer.stdout.readline() == b"halfway\n"
        yield writer


def test_adding_twice_changes_nothing(store):
    assert store.add([GARLIC]) == Changes(added=1)
    revision = store.revision()
    respelt = replace(GARLIC, claim="el ajo  cura la gripe", url="http://www.lupa.example/a/")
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
    assert list(store) == others
    assert store.remove(GARLIC.url) == 2


def test_a_reader_works_while_a_writer_imports(store):
    store.add([GARLIC])
    with stalled_import(store) as writer:
        assert [check for check, _ in next(search(store, ["ajo bulo"]))] == [GARLIC]
        writer.communicate(b"\n")
    assert len(store) == 3001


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
