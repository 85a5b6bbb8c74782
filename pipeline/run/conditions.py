"""What a run records of the code and the machine, so that its timings can be judged later."""

import os
import platform
import subprocess
from contextlib import suppress
from pathlib import Path

import psutil

import solver
from models.queries.runs import Conditions
from models.records import this_host
from solver import Engine, Limits


def observe(
    kind: str, label: str | None, engine: Engine, limits: Limits, workers: int, solver_hash: str
) -> Conditions:
    commit, dirty = _git_state()
    return Conditions(
        kind=kind,
        label=label,
        engine=str(engine),
        timeout=limits.seconds,
        memory=limits.memory,
        workers=workers,
        solver_hash=solver_hash,
        git_commit=commit,
        git_dirty=dirty,
        python=f"{platform.python_implementation()} {platform.python_version()}",
        cpu=_cpu_model(),
        load=psutil.getloadavg()[0],
        host=this_host(),
        pid=os.getpid(),
    )


def checkout() -> Path | None:
    """The git working tree that this code runs from, if it does."""
    root = Path(solver.__file__).resolve().parent.parent
    return root if (root / ".git").exists() else None


def _git_state() -> tuple[str | None, bool | None]:
    """The commit, and whether any tracked file differs from it."""
    if root := checkout():
        command = ["git", "--no-optional-locks", "status", "--porcelain=v2", "--branch", "-uno"]
        with suppress(OSError, subprocess.SubprocessError):
            status = subprocess.run(command, cwd=root, capture_output=True, check=True, timeout=10)
            lines = status.stdout.decode(errors="replace").splitlines()
            return lines[0].split()[-1], any(not line.startswith("#") for line in lines)
    return None, None


def _cpu_model() -> str:
    with suppress(OSError), open("/proc/cpuinfo") as facts:
        for line in facts:
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()
