"""Runs `contrasta check` on two local Ray nodes and kills a worker. `test_ray.py` starts this."""

import sys
import threading
from contextlib import suppress
from pathlib import Path

import psutil
from ray.cluster_utils import Cluster

from contrasta.batch import shards
from contrasta.cli.main import main


def kill_a_worker_as_it_writes(over):
    while not over.wait(0.02):
        with suppress(FileNotFoundError, psutil.Error):
            if not any(file.stat().st_size for file in Path().glob("*/.*/part-*.partial")):
                continue
            for process in psutil.Process().children(recursive=True):
                if " ".join(process.cmdline()).startswith("ray::MapWorker") and any(
                    file.path.endswith(".partial") for file in process.open_files()
                ):
                    process.kill()
                    print("killed a worker", file=sys.__stdout__)
                    return


def run(arguments):
    shards.SHARD_BYTES, shards.PIECE_CHUNKS = 1, 4
    shards.find = shards.journal_at = None  # This process can neither read inputs nor write parts.
    node = {"num_cpus": 1, "object_store_memory": 100_000_000, "include_log_monitor": False}
    head = node | {"include_dashboard": False, "no_monitor": True}
    cluster, over = Cluster(initialize_head=True, head_node_args=head), threading.Event()
    try:
        cluster.add_node(**node)
        threading.Thread(target=kill_a_worker_as_it_writes, args=(over,)).start()
        return main(["check", "--ray", cluster.address, *arguments])
    finally:
        over.set()
        cluster.shutdown()


if __name__ == "__main__":
    sys.exit(run(sys.argv[1:]))
