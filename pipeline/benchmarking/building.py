"""Compiling the kernels of a source tree."""

import os
import subprocess
import sys
import tomllib
from importlib.util import find_spec
from pathlib import Path

from pipeline.errors import CommandError
from pipeline.output.terminal import say
from solver.disk import cache_folder
from solver.sources import hash_source

_LINES_OF_A_FAILURE = 25


def build_kernels(root: Path, name: str) -> None:
    say(f"Building the kernels of {name}.")
    paths = [str(root), *_build_tools(root), os.environ.get("PYTHONPATH")]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, paths))}
    command = ["setup.py", "--quiet", "build_ext", "--inplace"]
    _run_python(command, root, environment, f"cannot build the kernels of {name}")
    check = ["-c", "from solver import kernels; raise SystemExit(kernels.problem())"]
    _run_python(check, root, environment, f"the build of {name} did not take")


def _build_tools(root: Path) -> list[str]:
    """Where to find Cython. A plain `pip install` builds with a copy that it then throws away."""
    if find_spec("Cython") and find_spec("setuptools"):
        return []
    needs = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))["build-system"]["requires"]
    folder = cache_folder().absolute() / "tools" / hash_source(repr((needs, sys.version)).encode())
    if not (folder / "complete").exists():
        say(f"Installing {', '.join(needs)} into {folder}.")
        command = ["-m", "pip", "install", "--quiet", "--upgrade", "--target", str(folder), *needs]
        failure = f"cannot get the build tools; install {' and '.join(needs)} with pip"
        _run_python(command, root, None, failure)
        (folder / "complete").touch()
    return [str(folder)]


def _run_python(
    arguments: list[str], folder: Path, environment: dict[str, str] | None, failure: str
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
