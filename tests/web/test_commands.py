import io
import socket
import sqlite3
from contextlib import closing

import httpx

from benchmarks.desk_server import serving
from contrasta.cli.main import main
from contrasta.desk.accounts import Accounts
from contrasta.desk.database import Database
from contrasta.desk.service import Desk


def test_a_kill_loses_neither_a_review_nor_the_rest_of_an_upload(
    tmp_path, start, model, story, eventually
):
    db, count = tmp_path / "desk.db", 200
    rows = (f"{n},El vecino número {n} pidió {n * 7} bancos para la plaza." for n in range(count))
    with serving(db) as (url, process), httpx.Client(base_url=url, timeout=60) as client:
        assert url.startswith("http://127.0.0.1:")
        client.post("/api/items", json=story)
        client.put("/api/items/1/review?revision=1", json={"rating": "Falso", "note": "Mía"})
        client.post("/api/uploads", files={"file": ("a.csv", "\n".join(["id,texto", *rows]))})
        eventually(lambda: client.get("/api/jobs/1").json()["done"])
        process.kill()
    with Database(db).reading() as saved:
        assert 0 < saved.execute("SELECT done FROM desk_jobs").fetchone()[0] < count

    client = start(Desk(db, model))
    eventually(lambda: client.get("/api/jobs/1").json()["state"] == "done")
    assert client.get("/api/items/1").json()["review"]["note"] == "Mía"
    with Database(db).reading() as saved:
        ids = saved.execute("SELECT json_extract(report, '$.id') FROM desk_reports ORDER BY item")
        assert [row[0] for row in ids] == ["", *map(str, range(count))]


def test_a_backup_is_whole_while_another_writer_is_midway(desk, add, story, model, start, tmp_path):
    add(**story)
    command = ["backup", str(tmp_path / "copy.db"), "--db", str(desk.store.path)]
    with desk.database.writing() as db:
        db.execute("UPDATE desk_items SET title = 'a medias'")
        assert main(command) == 0
    (row,) = start(Desk(tmp_path / "copy.db", model)).get("/api/items").json()["items"]
    assert row["title"] == story["headline"]


def test_a_backup_overwrites_nothing_and_needs_a_database(desk, tmp_path, capsys):
    assert main(["backup", str(desk.store.path), "--db", str(desk.store.path)]) == 1
    assert "ya existe" in capsys.readouterr().err
    assert main(["backup", str(tmp_path / "copy.db"), "--db", str(tmp_path / "none.db")]) == 1
    assert "nada que copiar" in capsys.readouterr().err


def test_a_shared_desk_does_not_start_without_a_reviewer(tmp_path, capsys):
    assert main(["serve", "--allow-host", "mesa.example", "--db", str(tmp_path / "a.db")]) == 1
    assert "contrasta reviewers add" in capsys.readouterr().err


def test_a_port_in_use_is_named(tmp_path, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        assert main(["serve", "--port", port, "--db", str(tmp_path / "a.db")]) == 1
    assert f"puerto {port}: la dirección ya está en uso" in capsys.readouterr().err


def test_reviewers_are_added_listed_and_removed(desk, monkeypatch, capsys):
    def reviewers(*arguments):
        return main(["reviewers", *arguments, "--db", str(desk.store.path)])

    monkeypatch.setattr("sys.stdin", io.StringIO("corta\nuna frase larga\n"))
    assert [reviewers("add", "Ana"), reviewers("add", "Ana"), reviewers("list")] == [1, 0, 0]
    assert capsys.readouterr().out == "Ana\n"
    assert Accounts(desk.database).sign_in("Ana", "una frase larga")
    assert [reviewers("remove", "ana"), reviewers("remove", "ana")] == [0, 1]


def test_a_desk_of_a_newer_format_is_refused(desk, capsys):
    with closing(sqlite3.connect(desk.store.path)) as db, db:
        db.execute("PRAGMA user_version = 99")
    assert main(["reviewers", "list", "--db", str(desk.store.path)]) == 1
    assert "formato 99" in capsys.readouterr().err
