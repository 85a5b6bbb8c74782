"""Compiling the kernels of a source tree."""

import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from pipeline.errors import CommandError
from pipeline.output.terminal import say

_LINES_OF_A_FAILURE = 25


def build_kernels(root: Path, name: str) -> None:
    if not (find_spec("Cython") and find_spec("setuptools")):
        raise CommandError(
            f"to build the kernels of {name}, install cython and setuptools with pip"
        )
    say(f"Building the kernels of {name}.")
    paths = [str(root), os.environ.get("PYTHONPATH")]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, paths))}
    command = ["setup.py", "--quiet", "build_ext", "--inplace"]
    _run_python(command, root, environment, f"cannot build the kernels of {name}")
    check = ["-c", "from solver import kernels; raise SystemExit(kernels.problem())"]
    _run_python(check, root, environment, f"the build of {name} did not take")


def _run_python(
    arguments: list[str], folder: Path, environment: dict[str, str], failure: str
) -> None:
    done = subprocess.run(
        [sys.executable, *arguments],
        cwd=folder,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    if done.returncode:
        # The compiler's complaint comes first, and then the build's own stack, which says nothing.
        complaint = done.stdout.partition("Traceback (most recent call last)")[0].strip()
        lines = (complaint or done.stdout).splitlines()[-_LINES_OF_A_FAILURE:]
        raise CommandError("\n".join([f"{failure}:", *lines]))
