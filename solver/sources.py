"""Hashes of source code, which tell one solver from another and a fresh build from a stale one.

The build runs this file on its own, so it imports nothing from the package.
"""

import hashlib
import os
from fnmatch import fnmatchcase
from functools import cache

_SOLVER = os.path.dirname(os.path.abspath(__file__))
_TABLE_CODE = (
    "cell_puzzle.py",
    "puzzles/*/bound.py",
    "puzzles/*/rules.py",
    "puzzles/*/words.py",
    "rules/*",
    "search/analysis.py",
    "search/bounds.py",
    "search/distance_tables.py",
    "search/groups.py",
    "search/ruleset.py",
)
_ONLY_MESSAGES = ("rules/faults.py",)


@cache
def solver_hash() -> str:
    """Changes with any edit to the rules, the readers, the engines or the kernels."""
    return _hash_files(_SOLVER, _sources(_SOLVER))


@cache
def tables_hash(package: str = _SOLVER) -> str:
    """Changes with any edit to what names or fills a distance table, the kernels included."""
    paths = [
        path
        for path in _sources(package)
        if any(fnmatchcase(path, code) for code in _TABLE_CODE) and path not in _ONLY_MESSAGES
    ]
    return _hash_files(package, [*paths, *kernel_sources(package)])


def kernels_hash(package: str = _SOLVER) -> str:
    """Changes with any edit to what is compiled."""
    return _hash_files(package, kernel_sources(package))


@cache
def kernel_sources(package: str = _SOLVER) -> list[str]:
    """What is compiled, as paths within the package: the loops, and each puzzle's `kernel*`."""
    return [
        path
        for path in _sources(package)
        if path.startswith("kernels/") or (path.count("/") > 1 and "/kernel" in path)
    ]


def compiled_modules() -> list[str]:
    sources = (path for path in kernel_sources() if path.endswith(".py") and "__" not in path)
    return [f"solver.{path.removesuffix('.py').replace('/', '.')}" for path in sources]


def hash_source(source: bytes) -> str:
    # A checkout on Windows may change line endings, and is still the same solver.
    return hashlib.sha256(source.replace(b"\r\n", b"\n")).hexdigest()[:16]


def _sources(package: str) -> list[str]:
    paths = []
    for folder, folders, files in os.walk(package):
        folders[:] = set(folders) - {"__pycache__"}
        for name in files:
            if name.endswith((".py", ".pxd", ".h")) and not name.startswith("."):
                paths.append(os.path.join(folder, name)[len(package) + 1 :].replace(os.sep, "/"))
    return sorted(paths)


def _hash_files(package: str, paths: list[str]) -> str:
    parts = []
    for path in paths:
        with open(os.path.join(package, path), "rb") as file:
            parts += [path.encode(), file.read()]
    return hash_source(b"\0".join(parts))
