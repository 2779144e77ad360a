"""A run into a folder, with this process playing the cluster. `test_ray.py` has a real one."""

import json
import os
import sys
from contextlib import chdir
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pyarrow.parquet as pq
import pytest

from contrasta.batch import shards
from contrasta.batch.job import Worker
from contrasta.cli.main import main
from tests.readers.samples import pdf

MESSAGE = "La alcaldesa inauguró ayer el puente de Villalmendro."


@pytest.fixture(autouse=True)
def cluster(tmp_path, monkeypatch):
    """Its nodes have another working folder and another user's data folder."""
    state = SimpleNamespace(checked=[], stop_after=sys.maxsize, seen_by_nodes=lambda plan: plan)

    def in_shards(plan, found, settings, address, workers):
        def check(name, chunk):
            if len(state.checked) >= state.stop_after:
                raise KeyboardInterrupt
            state.checked += chunk
            return worker.check(chunk)

        worker, plan = Worker(settings, threads=1), state.seen_by_nodes(plan)
        with chdir("/"), monkeypatch.context() as node:
            node.setenv("XDG_DATA_HOME", str(tmp_path / "node"))
            pieces = [json.dumps(piece) for shard in found for piece in plan.read(shard)]
            done = [plan.write(json.loads(piece), check) for piece in reversed(pieces)]
        return json.loads(json.dumps(done))

    monkeypatch.setitem(
        sys.modules, "contrasta.batch.cluster", SimpleNamespace(in_shards=in_shards)
    )
    monkeypatch.setattr(os, "environ", dict(os.environ))
    monkeypatch.setattr(shards, "SHARD_BYTES", 1)
    monkeypatch.setattr(shards, "PIECE_CHUNKS", 2)
    monkeypatch.setattr("contrasta.batch.job._QUICK_CHUNK_CHARACTERS", 30_000)
    monkeypatch.chdir(tmp_path)
    return state


def check(*arguments):
    return main(["check", "--lang", "en", "--quick", "--workers", "1", *map(str, arguments)])


def in_parts(*arguments):
    return check(*arguments, "--ray", "auto", "-o", "parts/")


@pytest.mark.parametrize("inputs", [["in"], ["in/a.csv"], ["in/grupo/chat.txt", "in/grupo/a.pdf"]])
def test_the_parts_and_the_account_are_those_of_one_process(inputs, rows, capsys):
    Path("in/grupo").mkdir(parents=True)
    Path("in/a.csv").write_text(f"texto,canal\n{MESSAGE},radio\n,red\n")
    Path("in/b.jsonl").write_bytes(rows)
    Path("in/c.exe").touch()
    Path("in/grupo/a.pdf").write_bytes(pdf([MESSAGE]))
    said = (MESSAGE, "<Multimedia omitido>", "a.pdf (archivo adjunto)")
    chat = "".join(f"13/2/26, 9:00 - +34 600 11 22 33: {text}\n" for text in said)
    Path("in/grupo/chat.txt").write_text(chat)
    status = check(*inputs, "-o", "whole.jsonl")
    account = capsys.readouterr().err
    assert in_parts(*inputs, "--format", "jsonl") == status
    parts = sorted(Path("parts").iterdir())
    assert b"".join(part.read_bytes() for part in parts) == Path("whole.jsonl").read_bytes()
    assert sorted(capsys.readouterr().err.replace(",", " ").split()) == sorted(
        account.replace(",", " ").split()
    )


def test_an_interrupted_run_shows_no_part_and_resumes(cluster, table):
    cluster.stop_after = 50
    assert in_parts(table) == 130
    assert not list(Path("parts").glob("[!.]*"))
    cluster.stop_after = sys.maxsize
    assert in_parts(table) == 0
    assert len(cluster.checked) == 120 and len(list(Path("parts").iterdir())) > 2
    assert pq.read_table("parts")["id"].to_pylist() == [str(n) for n in range(1, 121)]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("posts.jsonl", "not empty"), ("-", "no file"), ("no.csv", "no such"), (".", "also an input")],
)
def test_a_run_that_cannot_work_leaves_the_folder_alone(table, capsys, name, cause):
    Path("parts").mkdir()
    (earlier := Path("parts/part-000000-000000.parquet")).write_text("An earlier run's")
    assert in_parts(name) == 1
    assert cause in capsys.readouterr().err
    assert list(Path("parts").iterdir()) == [earlier]


@pytest.mark.parametrize("unseen", [{"drafts": Path("/missing/x")}, {"home": Path("/")}])
def test_a_node_without_the_disk_ends_the_run(cluster, table, capsys, unseen):
    cluster.seen_by_nodes = lambda plan: replace(plan, **unseen)
    assert in_parts(table.name) == 1
    assert "mount it at the same path" in capsys.readouterr().err
