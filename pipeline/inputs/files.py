"""Finding instance files under the paths that a user names, and reading their bytes."""

import os
import re
import stat
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from models.globs import file_pattern
from pipeline.errors import BadNews, CommandError
from solver import InvalidInstance
from solver.limits import MAX_FILE_BYTES, format_bytes
from solver.puzzle import Catalog
from solver.reading import Context, Entry, read_entries

_NOT_AN_INSTANCE = re.compile(
    r"(readme|licen[cs]e|unlicense|copying)(?![a-z])|solution.*\.txt$", re.IGNORECASE
)
_FOLDER, _FILE = "d", "f"
_FIRST_READ = 16 * 1024
# Opening a FIFO would otherwise wait for a writer.
_OPEN_FLAGS = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)

_Instance = TypeVar("_Instance")


class Found(NamedTuple):
    path: str
    """Absolute."""
    named: bool = False
    """Whether the user named it, so that it is read even if it is a pipe."""
    data: bytes | str | None = None
    """Once it is loaded: the contents, or why they cannot be had."""

    def read(self) -> bytes:
        """The contents, or InvalidInstance with the cause."""
        if isinstance(self.data, str):
            raise InvalidInstance(self.data)
        if self.data is not None:
            return self.data
        try:
            return _read_stream(self.path) if self.named else _read_regular(self.path)
        except OSError as error:
            raise InvalidInstance(f"cannot be read: {error.strerror}") from error

    def load(self) -> "Found":
        try:
            return Found(self.path, self.named, self.read())
        except InvalidInstance as error:
            return Found(self.path, self.named, error.cause)

    def entries(self, context: Context) -> Iterator[Entry]:
        """At least one. A file that cannot be read is one entry, with the cause."""
        try:
            data = self.read()
        except InvalidInstance as error:
            return iter([Entry(0, None, error, None)])
        return read_entries(data, self.path, context)


class Finder:
    """Yields the files under some paths, in sorted order, and counts those that it leaves alone."""

    def __init__(
        self,
        paths: Iterable[Path],
        catalog: Catalog,
        include: Sequence[str] | None = None,
        exclude: Sequence[str] | None = None,
    ) -> None:
        self.roots = list(dict.fromkeys(os.path.abspath(require_path(path)) for path in paths))
        self.skipped = 0
        self.counts: dict[str, int] = {}
        """How many files came from each of the roots that is a folder."""
        self._include, self._exclude = _compiled(include), _compiled(exclude)
        self._streams: dict[str, Found] = {}
        self.leave_alone(())
        self._extensions = {"txt"}
        for kind in catalog.values():
            self._extensions |= {kind.name, *(end.lstrip(".").lower() for end in kind.extensions)}

    def leave_alone(self, real_paths: Sequence[str]) -> None:
        """Never open these, even if named: closing a store's file would drop SQLite's locks."""
        self._untouchable = tuple(real_paths)
        self._their_names = tuple(map(os.path.basename, real_paths))

    def streams(self) -> list[str]:
        """The roots that can be read only once, or only by this process."""
        return [
            root
            for root in self.roots
            if root.startswith("/dev/fd/") or not (os.path.isfile(root) or os.path.isdir(root))
        ]

    def read_streams(self) -> None:
        """Keep their contents, so that other processes can go through the files."""
        self._streams = {root: Found(root, named=True).load() for root in self.streams()}

    def __iter__(self) -> Iterator[Found]:
        named = {root for root in self.roots if not os.path.isdir(root)}
        done: set[str] = set()  # Roots may overlap, and no file is read twice.
        for root in self.roots:
            count = 0
            for file in [Found(root)] if root in named else self._walk(root, done):
                suspect = root in named or file.path.endswith(self._their_names)
                if suspect and os.path.realpath(file.path) in self._untouchable:
                    self.skipped += 1
                    continue
                count += 1
                if file.path not in named:
                    yield file
                elif file.path not in done:
                    done.add(file.path)
                    yield self._streams.get(file.path) or Found(file.path, named=True)
            if root not in named:
                self.counts[root] = count

    def _walk(self, root: str, walked: set[str]) -> Iterator[Found]:
        """Depth first, on a stack of its own: folders may nest deeper than Python recurses."""
        stack: list[tuple[str, tuple[int, int], Iterator[str]]] = []

        def enter(folder: str) -> Iterator[Found]:
            if folder in walked:
                return
            if folder in self.roots:
                walked.add(folder)
            try:
                status = os.stat(folder)
                identity = status.st_dev, status.st_ino
                if any(identity == ancestor for _, ancestor, _ in stack):
                    yield Found(folder, data="a symbolic link loop: it leads to its own folder")
                else:
                    stack.append((os.path.join(folder, ""), identity, _sorted_entries(folder)))
            except OSError as error:
                yield Found(folder, data=f"cannot be read: {error.strerror}")

        yield from enter(root)
        while stack:
            prefix, _, entries = stack[-1]
            for entry in entries:
                name, kind = entry[:-2], entry[-1]
                path = prefix + name
                if name[0] == "." or (self._exclude and _matches(path, self._exclude)):
                    self.skipped += kind == _FILE
                elif kind == _FOLDER:
                    yield from enter(path)
                    break
                elif self._wanted(path, name):
                    yield Found(path)
                else:
                    self.skipped += 1
            else:
                stack.pop()

    def _wanted(self, path: str, name: str) -> bool:
        if self._include:
            return _matches(path, self._include)
        _, dot, extension = name.rpartition(".")
        readable = not dot or extension.lower() in self._extensions
        return readable and not _NOT_AN_INSTANCE.match(name)


def require_path(path: Path) -> Path:
    if not os.path.lexists(path):
        raise CommandError(f"{path}: no such file or folder")
    return path


def read_named(path: Path, read: Callable[[bytes, str], _Instance]) -> _Instance:
    """The one instance in a file that the user named. `read` gets its bytes and its path."""
    if require_path(path).is_dir():
        raise CommandError(f"{path} is a folder; name one instance file")
    try:
        return read(_read_stream(str(path)), os.path.abspath(path))
    except OSError as error:
        raise CommandError(f"cannot read {path}: {error.strerror}") from error
    except InvalidInstance as error:
        raise BadNews(error.located(str(path))) from error


def _compiled(globs: Sequence[str] | None) -> list[re.Pattern[str]]:
    return [re.compile(file_pattern(os.path.normcase(glob))) for glob in globs or ()]


def _matches(path: str, patterns: Sequence[re.Pattern[str]]) -> bool:
    return any(pattern.search(os.path.normcase(path)) for pattern in patterns)


def _sorted_entries(folder: str) -> Iterator[str]:
    """Each name, then NUL, then its kind. A tuple for each would take twice the memory."""
    with os.scandir(folder) as listing:
        return iter(sorted(f"{entry.name}\0{_kind(entry)}" for entry in listing))


def _kind(entry: os.DirEntry[str]) -> str:
    try:
        return _FOLDER if entry.is_dir() else _FILE
    except OSError:
        return _FILE  # Reading it will give the cause.


def _read_regular(path: str) -> bytes:
    descriptor = os.open(path, _OPEN_FLAGS)
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            raise InvalidInstance("not a regular file, but a pipe, a socket or a device")
        # Nearly every file is tiny, and a file object costs more than the read.
        if status.st_size < _FIRST_READ:
            data = os.read(descriptor, _FIRST_READ)
            if len(data) == status.st_size:
                return data
    finally:
        os.close(descriptor)
    return _read_stream(path)


def _read_stream(path: str) -> bytes:
    with open(path, "rb") as file:
        if os.fstat(file.fileno()).st_size <= MAX_FILE_BYTES:
            data = file.read(MAX_FILE_BYTES + 1)
            if len(data) <= MAX_FILE_BYTES:
                return data
    raise InvalidInstance(f"past the limit of {format_bytes(MAX_FILE_BYTES)} a file")
