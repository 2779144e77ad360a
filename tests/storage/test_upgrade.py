import os
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import astuple
from pathlib import Path

import pytest

from contrasta import Checker
from contrasta.cli.main import main
from contrasta.document import FactCheck
from contrasta.errors import StoreError
from contrasta.evidence import Store
from contrasta.evidence.merging import Changes
from contrasta.storage import file, migrations

RELEASED = Path(__file__).with_name("format-1") / "store.db"
GARLIC = FactCheck("El ajo crudo cura el sarampión de los niños", "https://lupa.example/ajo")
OLD_FIELDS = (
    "claim, url, iif(publisher = '', 'lupa.example', publisher), rating, veracity, title, date"
)


@pytest.fixture
def old(tmp_path):
    return released_copy(tmp_path / "old")


@pytest.fixture
def open_umask():
    before = os.umask(0)
    yield
    os.umask(before)


def released_copy(folder):
    folder.mkdir()
    return Store(shutil.copyfile(RELEASED, folder / "store.db"))


def ask(path, query):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(query).fetchall()


def dump(path):
    with closing(sqlite3.connect(path)) as connection:
        return [*connection.iterdump(), *connection.execute("PRAGMA user_version")]


def modes(folder):
    return {path.name: path.stat().st_mode & 0o777 for path in folder.iterdir()}


def test_reading_upgrades_a_released_store_whole_after_a_backup(old, caplog):
    before = dump(old.path)
    rows = ask(old.path, f"SELECT {OLD_FIELDS} FROM fact_checks ORDER BY date DESC")
    assert [astuple(check)[:7] for check in old] == rows
    assert old.count_by("source") == {"verificaciones.csv": 3, "desk": 1}
    copy = old.path.with_name("store.db.format-1.backup")
    assert dump(copy) == before
    assert modes(old.path.parent) == {"store.db": 0o600, copy.name: 0o600}
    assert caplog.text.count(str(copy)) == 1


def test_an_upgrade_interprets_imported_rows_and_takes_the_desks_as_written(old):
    water, garlic, bridge, schools = old
    assert (water.framing, water.under_review) == ("claim", water.claim)
    assert (bridge.framing, bridge.veracity) == ("correction", "false")
    assert "Valdecierzo se ha hundido" in bridge.under_review
    assert (garlic.language, schools.language) == ("es", "en")
    assert old.add([GARLIC]) == Changes(unchanged=1)


def test_an_upgraded_store_has_the_tables_of_a_new_one(old, tmp_path):
    new = Store(tmp_path / "new.db")
    for store in (old, new):
        store.add([GARLIC])
    query = "SELECT name, sql FROM sqlite_schema ORDER BY name"
    assert ask(old.path, query) == ask(new.path, query)
    assert not list(tmp_path.glob("new.db?*"))


def test_a_failed_upgrade_changes_nothing(old, monkeypatch):
    before = dump(old.path)
    failing = (migrations.FORMAT_VERSION, lambda db: db.execute("SELECT * FROM nowhere"))
    monkeypatch.setattr(migrations, "STEPS", (*migrations.STEPS, failing))
    with pytest.raises(StoreError, match="nowhere"):
        len(old)
    assert (dump(old.path), list(old.path.parent.iterdir())) == (before, [old.path])


def test_an_earlier_backup_is_never_replaced(old):
    (earlier := old.path.with_name("store.db.format-1.backup")).write_text("anterior")
    assert len(old) == 4
    assert earlier.read_text() == "anterior"
    assert ask(old.path.with_name("store.db.format-1.1.backup"), "PRAGMA user_version") == [(1,)]


@pytest.mark.parametrize("journal", ["WAL", "DELETE"])
def test_processes_that_open_it_at_once_upgrade_it_once(old, journal):
    ask(old.path, f"PRAGMA journal_mode = {journal}")
    script = (
        "import sys; from contrasta.evidence import Store; print(flush=True); input();"
        "print(len(Store(sys.argv[1])))"
    )
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [sys.executable, "-c", script, old.path]
    processes = [subprocess.Popen(command, bufsize=0, **pipes) for _ in range(4)]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        process.stdin.write(b"\n")
    outputs, messages = zip(*(process.communicate() for process in processes), strict=True)
    assert outputs == (b"4\n",) * 4
    assert b"".join(messages).count(b"store.db.format-1.backup") == 1
    assert len(list(old.path.parent.glob("*.backup"))) == 1


def test_threads_can_make_a_store_at_once(tmp_path):
    def add(number):
        check = FactCheck(f"Los vecinos y el bulo {number}", "https://lupa.example")
        Store(tmp_path / f"{number // 4}.db").add([check])

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add, range(20)))
    assert [len(Store(path)) for path in tmp_path.glob("*.db")] == [4] * 5


@pytest.mark.parametrize("locked", ["file", "folder"])
def test_a_read_only_store_is_checked_against_and_left_alone(
    old, locked, checker, tmp_path, monkeypatch
):
    expected = list(released_copy(tmp_path / "writable"))
    (old.path if locked == "file" else old.path.parent).chmod(0o500)
    assert list(old) == expected
    monkeypatch.setattr(file, "migrate", None)  # The copy is made once.
    report = Checker(checker.model, db=old.path).check(GARLIC.claim)
    assert report.matches[0].fact_check == expected[1]
    with pytest.raises(StoreError, match="read-only"):
        old.add([GARLIC])
    assert list(old.path.parent.iterdir()) == [old.path]
    assert old.path.read_bytes() == RELEASED.read_bytes()


def test_a_read_only_store_that_is_replaced_is_read_again(old):
    old.path.chmod(0o400)
    assert len(old) == 4
    other = released_copy(old.path.parent / "other")
    with closing(sqlite3.connect(other.path)) as connection, connection:
        connection.execute("DELETE FROM fact_checks WHERE id = 1")
    other.path.chmod(0o400)
    other.path.replace(old.path)
    assert len(old) == 3


@pytest.mark.usefixtures("open_umask")
def test_a_store_its_side_files_and_its_backups_are_private(tmp_path):
    store = Store(tmp_path / "data" / "store.db")
    store.add([GARLIC])
    assert main(["backup", str(store.path.with_name("copy.db")), "--db", str(store.path)]) == 0
    with file.connect(store.path, write=True):
        names = ("store.db", "store.db-wal", "store.db-shm", "copy.db")
        assert modes(store.path.parent) == dict.fromkeys(names, 0o600)
    assert modes(tmp_path) == {"data": 0o700}


@pytest.mark.usefixtures("open_umask")
def test_an_upgrade_makes_the_side_files_in_use_private_too(old):
    old.path.chmod(0o644)
    with closing(sqlite3.connect(old.path)) as reader:
        reader.execute("SELECT count(*) FROM fact_checks").fetchall()
        assert len(old) == 4
        assert list(modes(old.path.parent).values()) == [0o600] * 4
