import sqlite3
from contextlib import closing
from pathlib import PureWindowsPath

import pytest

from contrasta.errors import StoreError
from contrasta.storage import file


def test_a_store_on_a_windows_network_path_opens(tmp_path):
    """Here a path that opens with two slashes is a local one, so the "server" is a real folder."""
    with file.connect(path := tmp_path / "redacción #1.db", write=True):
        pass
    on_server = PureWindowsPath(f"/{path.as_posix()}")
    with pytest.raises(sqlite3.OperationalError, match="invalid uri authority"):
        sqlite3.connect(on_server.as_uri(), uri=True)
    with closing(sqlite3.connect(f"{file._uri(on_server)}?mode=rw", uri=True)) as connection:
        assert connection.execute("SELECT count(*) FROM fact_checks").fetchone() == (0,)
    assert file._uri(PureWindowsPath(r"C:\datos\a.db")) == "file:///C:/datos/a.db"


def refusal(folder):
    file._require_sqlite.cache_clear()
    with pytest.raises(StoreError) as caught, file.connect(folder / "a.db", write=True):
        pass
    assert not list(folder.iterdir())
    return str(caught.value)


def test_an_old_sqlite_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.31.1")
    assert "has SQLite 3.31.1, and Contrasta needs 3.35" in refusal(tmp_path)


@pytest.mark.parametrize("feature", ["FTS5", "JSON"])
def test_what_sqlite_lacks_is_named(tmp_path, monkeypatch, feature):
    class Without(sqlite3.Connection):
        def execute(self, statement, *values):
            return super().execute(statement.replace(feature.lower(), "missing"), *values)

    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda *a, **k: connect(*a, **k, factory=Without))
    assert f"built without {feature}" in refusal(tmp_path)
