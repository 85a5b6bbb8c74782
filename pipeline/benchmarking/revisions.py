"""The code that can be timed: what is running now, and any commit of its repository.

A commit is unpacked into the cache and built there. It borrows this environment's interpreter and
libraries, so that the project's own code is all that differs. Git is only ever read.
"""

import io
import runpy
import shutil
import subprocess
import zipfile
from contextlib import suppress
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import solver
from pipeline.benchmarking.building import build_kernels
from pipeline.errors import CommandError
from pipeline.run.conditions import checkout
from solver import kernels
from solver.disk import cache_folder
from solver.errors import quote
from solver.sources import kernels_hash, solver_hash

_HERE = Path(solver.__file__).resolve().parent.parent
_TIMEKEEPER = Path("pipeline", "benchmarking", "timekeeper.py")
_REVISIONS_KEPT = 10


class Revision(NamedTuple):
    name: str
    root: Path
    """The folder that holds its packages."""
    solver_hash: str
    commit: str | None = None
    """None for the code that is running."""


def running_code(*, compiled: bool) -> Revision:
    """If `compiled`, with kernels that match their sources: rebuilt if need be, or an error."""
    is_source_tree = (_HERE / "setup.py").is_file() and (_HERE / "pyproject.toml").is_file()
    name = "the working tree" if is_source_tree else "the installed solver"
    if compiled and (problem := kernels.problem()):
        if not is_source_tree:
            raise CommandError(f"cannot time the compiled engines: {problem}")
        build_kernels(_HERE, name)
    return Revision(name, _HERE, solver_hash())


def find_commit(reference: str) -> str:
    found = _git("rev-parse", "--verify", "--quiet", "--end-of-options", f"{reference}^{{commit}}")
    if found.returncode or not found.stdout.strip().isalnum():
        cause = found.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise CommandError(cause or f"{checkout()} has no branch, tag or commit {quote(reference)}")
    return found.stdout.decode().strip()


def committed_code(commit: str, name: str, *, compiled: bool) -> Revision:
    """The commit, from the cache or put there. Call `running_code` first: it may lend kernels."""
    build = EXTENSION_SUFFIXES[0].rpartition(".")[0] if compiled else ".uncompiled"
    root = cache_folder().absolute() / "revisions" / f"{commit}{build}"
    if not (root / _TIMEKEEPER).is_file():
        root.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=root.parent, prefix=".") as scratch:
            draft = Path(scratch, "draft")
            _unpack(commit, name, draft)
            if compiled:
                _provide_kernels(draft, name)
            _install(draft, root)
    root.touch()
    _evict_oldest(root.parent)
    return Revision(name, root, hash_of(root), commit)


def hash_of(root: Path) -> str:
    """The hash of a tree's solver, as that tree computes it."""
    return str(runpy.run_path(str(root / "solver" / "sources.py"))["solver_hash"]())


def _git(*arguments: str) -> subprocess.CompletedProcess[bytes]:
    if (root := checkout()) is None:
        raise CommandError(f"--against needs a git checkout, and this pipeline runs from {_HERE}")
    try:
        return subprocess.run(["git", *arguments], cwd=root, capture_output=True)
    except FileNotFoundError as error:
        raise CommandError("--against needs git, which is not installed") from error


def _unpack(commit: str, name: str, folder: Path) -> None:
    archive = _git("archive", "--format=zip", "-0", commit)
    if archive.returncode:
        raise CommandError(f"cannot read {name}: {archive.stderr.decode(errors='replace').strip()}")
    zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(folder)
    if not (folder / _TIMEKEEPER).is_file():
        raise CommandError(f"{name} has no `pipeline bench` of its own; choose a later revision")


def _provide_kernels(root: Path, name: str) -> None:
    """Copying takes no time, and the same sources and recipe would compile to the same code."""
    built = list((_HERE / "solver").rglob(f"*{EXTENSION_SUFFIXES[0]}"))
    if built and _build_inputs(root) == _build_inputs(_HERE):
        for module in built:
            with suppress(FileNotFoundError):  # What is left of a folder that has since gone.
                shutil.copy(module, root / module.relative_to(_HERE))
    else:
        build_kernels(root, name)
        shutil.rmtree(root / "build", ignore_errors=True)


def _build_inputs(root: Path) -> tuple[str, bytes]:
    return kernels_hash(str(root / "solver")), (root / "setup.py").read_bytes()


def _install(draft: Path, root: Path) -> None:
    """In one step, so that an interrupted build leaves nothing that could be taken for whole."""
    if not (root / _TIMEKEEPER).is_file():  # Else another benchmark got there first.
        shutil.rmtree(root, ignore_errors=True)
        draft.rename(root)


def _evict_oldest(folder: Path) -> None:
    with suppress(FileNotFoundError):
        by_last_use = sorted(folder.glob("[!.]*"), key=lambda root: root.stat().st_mtime)
        for root in by_last_use[:-_REVISIONS_KEPT]:
            shutil.rmtree(root, ignore_errors=True)
