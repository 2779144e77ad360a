"""Runs `contrasta check` on two local Ray nodes and kills a worker. `test_ray.py` starts this."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

from ray.cluster_utils import Cluster


def workers_of_this_cluster():
    """The processes that run `RayWorker` and descend from this one."""
    table = subprocess.check_output(["ps", "-eo", "pid=,ppid=,args="], text=True)
    rows = [line.split(maxsplit=2) for line in table.splitlines()]
    family = {str(os.getpid())}
    for _ in range(3):
        family |= {pid for pid, parent, _ in rows if parent in family}
    return [
        int(pid) for pid, _, name in rows if pid in family and name.startswith("ray::MapWorker")
    ]


def main(arguments):
    node = {"num_cpus": 1, "object_store_memory": 100_000_000}
    cluster = Cluster(initialize_head=True, head_node_args=node | {"include_dashboard": False})
    try:
        cluster.add_node(**node)
        command = [sys.executable, "-m", "contrasta", "check", "--ray", cluster.address]
        run = subprocess.Popen([*command, *arguments])
        while run.poll() is None and not any(f.stat().st_size for f in Path().glob("*.partial")):
            time.sleep(0.05)
        workers = workers_of_this_cluster()
        os.kill(workers[0], signal.SIGKILL)
        print(f"killed 1 of {len(workers)} workers")
        return run.wait()
    finally:
        cluster.shutdown()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
