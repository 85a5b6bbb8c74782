"""Where each source's solution goes in a tree that mirrors the inputs.

An initial_state.txt gets its solution beside it. Any other file becomes a folder of its name,
without the extension. Sources that would clash keep their whole name, and then take a number.

A shared store may hold paths of any system, so all are put in POSIX form, with a drive as a folder.
"""

import posixpath
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, count
from pathlib import PureWindowsPath
from typing import NamedTuple
from unicodedata import normalize

from pipeline.output.filenames import INSTANCE_FILE, SOLUTION_FILE, local_name


class Mirrored(NamedTuple):
    path: str
    line: int
    id: int
    """In a run's attempts, several instances may have been read from one place over time."""


def mirror(sources: Collection[Mirrored]) -> dict[Mirrored, str]:
    """A folder for each source, below their common one, that is its own on any file system."""
    posix = {source.path: _posix(source.path) for source in sources}
    paths = set(posix.values())
    root = posixpath.commonpath([posixpath.dirname(path) for path in paths]) if paths else ""
    claims = Counter(name.casefold() for name in chain(map(_short, paths), paths))

    def place(name: str, line: int) -> str:
        names = [*filter(None, name.removeprefix(root).split("/"))]
        names += [f"line-{line}"] if line else []
        return "/".join(map(local_name, names)) or "."

    def usual(path: str) -> str:
        return path if claims[_short(path).casefold()] > 1 else _short(path)

    places = {source: place(usual(posix[source.path]), source.line) for source in sources}
    tree = _Tree(places.values())
    for source in [source for source in sorted(sources) if tree.clashes(places[source])]:
        path = posix[source.path]
        names = chain([path], (f"{path}~{number}" for number in count(2)))
        places[source] = tree.take(place(name, source.line) for name in names)
    return places


class _Tree:
    """The solution files to be written, as a file system that ignores case would see them."""

    def __init__(self, places: Iterable[str]) -> None:
        self._files = Counter(map(_file_in, places))
        self._folders = {folder for file in self._files for folder in _namesakes_above(file)}

    def clashes(self, place: str) -> bool:
        """Where a file and a folder want one name, it is the file that gives way."""
        file = _file_in(place)
        return self._files[file] > 1 or file in self._folders

    def take(self, places: Iterable[str]) -> str:
        """The first of these that is free."""
        place = next(place for place in places if self._is_free(_file_in(place)))
        self._files[_file_in(place)] = 1
        self._folders.update(_namesakes_above(_file_in(place)))
        return place

    def _is_free(self, file: str) -> bool:
        new_folders = set(_namesakes_above(file)) - self._folders
        blocked = self._files[file] == 1 or any(map(self._files.get, new_folders))
        return not blocked and file not in self._folders


def _posix(path: str) -> str:
    r"""
    >>> _posix(r"c:\in\a.txt"), _posix(r"\\server\share\a.txt")
    ('/C/in/a.txt', '/server/share/a.txt')
    """
    if path.startswith("/"):
        return posixpath.normpath(f"/{path.lstrip('/')}")
    drive, *names = PureWindowsPath(path.removeprefix("\\\\?\\")).parts
    drive = drive[0].upper() if drive[1:2] == ":" else drive.strip("\\").replace("\\", "/")
    return "/".join(["", drive, *names])


def _short(path: str) -> str:
    folder, name = posixpath.split(path)
    return folder if name.lower() == INSTANCE_FILE else posixpath.splitext(path)[0]


def _file_in(place: str) -> str:
    file = posixpath.normpath(posixpath.join(place, SOLUTION_FILE))
    return normalize("NFD", normalize("NFD", file).casefold())


def _namesakes_above(file: str) -> Iterator[str]:
    """The folders on its path that are themselves called solution.txt."""
    names = file.split("/")
    return ("/".join(names[:n]) for n in range(1, len(names)) if names[n - 1] == SOLUTION_FILE)
