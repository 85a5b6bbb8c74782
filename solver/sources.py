"""Hashes of source code, which tell one solver from another and a fresh build from a stale one.

The build runs this file on its own, so it imports nothing from the package.
"""

import hashlib
import os
from functools import cache

_SOLVER = os.path.dirname(os.path.abspath(__file__))


@cache
def solver_hash() -> str:
    """Changes with any edit to the rules, the readers, the engines or the kernels."""
    return _hash_folder(_SOLVER)


def kernels_hash() -> str:
    """Changes with any edit to what is compiled."""
    return _hash_folder(os.path.join(_SOLVER, "kernels"))


def hash_source(source: bytes) -> str:
    # A checkout on Windows may change line endings, and is still the same solver.
    return hashlib.sha256(source.replace(b"\r\n", b"\n")).hexdigest()[:16]


def _hash_folder(root: str) -> str:
    parts = []
    for folder, folders, files in os.walk(root):
        folders[:] = sorted(set(folders) - {"__pycache__"})
        for name in sorted(files):
            if name.endswith((".py", ".pxd", ".h")) and not name.startswith("."):
                with open(os.path.join(folder, name), "rb") as file:
                    parts += [name.encode(), file.read()]
    return hash_source(b"\0".join(parts))
