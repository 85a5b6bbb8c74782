"""Throughput of two Dask workers beside the local pool's two, on hard instances.

    python -m benchmarks.cluster

Each side runs the whole `pipeline solve` command. The cluster is up before the clock starts, as a
real one would be, but connecting to it and starting its search processes are timed.
"""

import argparse
import os
import random
import sys
import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path

from benchmarks.processes import PIPELINE, Cost, best_of, run
from pipeline.run.conditions import observe
from pipeline.workers.cluster.loopback import LoopbackCluster
from solver import Engine, Fruitcake, Limits, kernels
from solver.sources import solver_hash

WORKERS = 2
TARGET = 0.85


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=40, help="how many instances")
    parser.add_argument("--rounds", type=int, default=1, help="each figure is the best of so many")
    arguments = parser.parse_args()
    if problem := kernels.problem():
        sys.exit(problem)
    here = observe("bench", None, Engine.BFS, Limits(), WORKERS, solver_hash())
    print(f"{here.cpu}, {here.python}, load {here.load:.1f}, best of {arguments.rounds}")

    with tempfile.TemporaryDirectory() as folder, closing(LoopbackCluster(WORKERS)) as cluster:
        Path(folder, "hard.txt").write_text("\n".join(hard_instances(arguments.count)))
        address, security = cluster.access()
        keys = {"CLIENT__KEY": security.tls_client_key, "CLIENT__CERT": security.tls_client_cert}
        for name, text in (keys | {"CA_FILE": security.tls_ca_file}).items():
            os.environ[f"DASK_DISTRIBUTED__COMM__TLS__{name}"] = text
        local, dask = best_of(
            arguments.rounds,
            partial(solve, Path(folder)),
            partial(solve, Path(folder), "--cluster", address),
        )
    for name, cost in (("local pool", local), ("Dask", dask)):
        print(f"{name:<12}{cost.seconds:6.1f} s{arguments.count / cost.seconds:7.2f} instances/s")
    ratio = local.seconds / dask.seconds
    print(f"Dask reaches {ratio:.2f} of the local pool's throughput; the target is {TARGET}.")
    sys.exit(ratio < TARGET)


def hard_instances(count: int) -> list[str]:
    """Towers of all nine letters, for which one-way search stores millions of states."""
    rng = random.Random(0)
    orders = ("".join(rng.sample(Fruitcake.name, 9)) for _ in range(count))
    return [f"fruitcake {order[:3]} {order[3:6]} {order[6:]}" for order in orders]


def solve(folder: Path, *options: str) -> Cost:
    usual = ("--engine", "bfs", "--force", "--workers", str(WORKERS))
    return run([PIPELINE, "solve", "hard.txt", *usual, *options], folder)


if __name__ == "__main__":
    main()
