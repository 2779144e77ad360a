"""Ray listens on ports and looks for a network, so it only runs where loopback is all there is."""

import errno
import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import pyarrow.parquet as pq
import pytest

from contrasta.batch.job import Settings, Worker
from contrasta.cli.main import main
from contrasta.messages import say, unpack
from contrasta.model.folder import SHIPPED

ISOLATED = ["unshare", "-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
HOAX = "El agua tibia con bicarbonato cura la diabetes en tres días"


@pytest.fixture
def isolated(tmp_path, monkeypatch):
    pytest.importorskip("ray")
    if not shutil.which("unshare") or subprocess.run([*ISOLATED, "true"]).returncode:
        pytest.skip("needs a network namespace")
    monkeypatch.chdir(tmp_path)
    # A short path, since Ray keeps its sockets there.
    with tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True) as scratch:
        names = {"HOME": scratch, "RAY_TMPDIR": scratch, "TMPDIR": scratch}
        env = (
            os.environ | names | {"RAY_USAGE_STATS_ENABLED": "0", "RAY_enable_worker_prestart": "0"}
        )
        yield lambda *arguments: subprocess.run(
            [*ISOLATED, sys.executable, *map(str, arguments)],
            env=env,
            capture_output=True,
            text=True,
            timeout=900,
        )


def test_local_ray_gives_the_same_table_with_the_store_and_model_shipped(isolated, table):
    claim = {"claim": HOAX, "url": "https://verifica.example/1", "rating": "Falso"}
    Path("facts.jsonl").write_text(json.dumps(claim))
    assert main(["facts", "import", "facts.jsonl", "--db", "facts.db"]) == 0
    store = Path("facts.db").read_bytes()
    rows = table.read_text().splitlines()[:10]
    table.write_text("\n".join([*rows, "a bad row", json.dumps({"text": HOAX})]))
    arguments = ["check", str(table), "--db", "facts.db", "--model", str(SHIPPED), "-o"]
    assert main([*arguments, "here.parquet"]) == 1

    done = isolated("-m", "contrasta", *arguments, "ray.parquet", "--ray", "local", "--workers", 1)
    assert done.returncode == 1 and not done.stdout, done.stderr
    results = pq.read_table("ray.parquet").to_pylist()
    assert results == pq.read_table("here.parquet").to_pylist()
    assert results[-1]["matches"][0]["fact_check"]["url"] == claim["url"]
    assert Path("facts.db").read_bytes() == store


def test_two_nodes_read_and_write_shards_and_a_killed_worker_loses_nothing(isolated, rows):
    Path("posts").mkdir()
    for name in ("a", "b"):
        Path(f"posts/{name}.jsonl").write_bytes(rows)
    assert main(["check", "posts", "--workers", "1", "-o", "here.jsonl"]) == 0
    script = Path(__file__).with_name("two_nodes.py")
    done = isolated(script, "posts", "-o", "parts/", "--format", "jsonl")
    assert (done.returncode, done.stdout) == (0, "killed a worker\n"), done.stderr
    expected = Path("here.jsonl").read_bytes()
    parts = sorted(Path("parts").iterdir())
    assert len(parts) > 2 and b"".join(part.read_bytes() for part in parts) == expected


def test_an_article_that_kills_every_ray_worker_fails_alone(monkeypatch, stories):
    """Ray's retries are played by a loop here, and a worker's death by an exception."""
    ray = pytest.importorskip("ray")
    from contrasta import Article, Failure
    from contrasta.batch import cluster
    from contrasta.readers.pending import to_plain

    def deadly(worker, items):
        if any(item.id == "1" for item in items):
            raise SystemExit
        return check(worker, items)

    check = Worker.check
    monkeypatch.setattr(Worker, "check", deadly)
    monkeypatch.setattr(ray, "get", lambda value: value)
    ledger = cluster.Attempts()
    attempts = SimpleNamespace(
        begin=SimpleNamespace(remote=ledger.begin), finish=SimpleNamespace(remote=ledger.finish)
    )
    block = cluster._block(0, [to_plain(Article(stories[n], id=str(n))) for n in range(3)])
    results = []
    for _ in range(10):
        with suppress(SystemExit):
            done = cluster.RayWorker(Settings(quick=True))(block, [{}], attempts)
            results = list(map(cluster._result, cluster._rows(done)))
            break
    assert [isinstance(result, Failure) for result in results] == [False, True, False]
    assert "falta de memoria" in say(results[1].error, "es")


def test_a_full_disk_on_a_node_is_told_as_that(monkeypatch):
    ray = pytest.importorskip("ray")
    from contrasta.batch import cluster

    def full(*_):
        raise OSError(errno.ENOSPC, "full")

    monkeypatch.setattr(ray, "get", full)
    [row] = cluster._rows(cluster.RayWorker(Settings(quick=True))(None, [{}], None))
    assert row["lacks_room"] and "No space left" in unpack(row["fault"])


def test_without_ray_the_error_names_the_extra(monkeypatch, table, capsys):
    monkeypatch.setitem(sys.modules, "ray", None)
    monkeypatch.delitem(sys.modules, "contrasta.batch.cluster", raising=False)
    monkeypatch.setattr(os, "environ", dict(os.environ))
    assert main(["check", str(table), "--ray", "local"]) == 1
    assert "complemento «ray»" in capsys.readouterr().err
