"""Runs `contrasta check` on two local Ray nodes, into a folder and into a file, and kills a worker
in each run. `test_ray.py` starts this."""

import sys
import threading
from contextlib import suppress
from pathlib import Path

import psutil
import ray
from ray.cluster_utils import Cluster

from contrasta.batch import cluster, shards
from contrasta.cli.main import main


def busy_worker(journals):
    """One of this cluster's, once there are results. If workers write, one that is doing so."""
    if not any(file.is_file() and file.stat().st_size for file in Path().glob(journals)):
        return None
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            title = " ".join(process.cmdline())
            if title.startswith("ray::MapWorker") and (
                any(file.path.endswith(".partial") for file in process.open_files())
                or "/" not in journals
            ):
                return process
    return None


def check(arguments, journals):
    over = threading.Event()

    def kill():
        while not over.wait(0.02):
            with suppress(FileNotFoundError):
                if worker := busy_worker(journals):
                    worker.kill()
                    print("killed a worker", file=sys.__stdout__)
                    return

    threading.Thread(target=kill).start()
    try:
        return main(["check", "--ray", "auto", "--workers", "2", *arguments])
    finally:
        over.set()


def run(folder):
    node = {"num_cpus": 1, "object_store_memory": 100_000_000, "include_log_monitor": False}
    head = node | {"include_dashboard": False, "no_monitor": True}
    nodes = Cluster(initialize_head=True, head_node_args=head)
    try:
        nodes.add_node(**node)
        ray.init(nodes.address, log_to_driver=False)
        whole = check([folder, "-o", "whole.jsonl"], "*.partial")
        shards.SHARD_BYTES, shards.PIECE_CHUNKS = 1, 4
        # This process can now neither read an input nor write a result.
        shards.find = shards.journal_at = cluster.to_plain = None
        return whole or check([folder, "-o", "parts/", "--format", "jsonl"], "parts/.*/*.partial")
    finally:
        ray.shutdown()
        nodes.shutdown()


if __name__ == "__main__":
    sys.exit(run(sys.argv[1]))
