"""Which version of a plugin gave a result: its source, and every other file that it read.

An audit hook notes each module and data file that a plugin's code opens, as it loads or later. A
result's *stamp* lists those, with a hash of their contents, so a later command can hash them again.
"""

import hashlib
import json
import os
import site
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from importlib.util import source_from_cache
from traceback import walk_stack
from typing import Any, NamedTuple

from solver.sources import hash_source

_LONGEST_LIST = 4000
"""In characters. Past this a stamp lists nothing and so never matches, which costs only time."""

_modules: set[str] = set()
"""The top-level names of the plugins in this process."""
_installed: set[str] = set()
"""The files that were installed with them, which are therefore no library's."""
_read: dict[str, dict[str, str]] = defaultdict(dict)
"""By plugin, each file read and its hash at the time. A fork inherits this with their data."""
_SHARED = ""
"""Stands for every plugin: a module is imported only once, whoever goes on to use it."""
_WRITES = os.O_WRONLY | os.O_APPEND | os.O_TRUNC | os.O_EXCL


class PluginHash(NamedTuple):
    source: str
    """The hash of its own code."""
    home: str
    """Where that is, since a copy in another folder may read other files by the same names."""
    module: str
    """Its top-level name."""
    loaded: frozenset[str]
    """The files that it read as it loaded."""

    def stamp(self) -> str:
        """For a result that this process has just found."""
        hashes = _read[_SHARED] | _read[self.module]
        return self._stamp_of(hashes) if hashes else self.source

    def matches(self, stamp: str | None) -> bool:
        """Whether the plugin and its files are now as they were for a stored result."""
        if stamp == self.source:
            return not self.loaded
        return stamp is not None and stamp.startswith(self.source) and _is_unchanged(self, stamp)

    def _stamp_of(self, hashes: Mapping[str, str]) -> str:
        listed = json.dumps(sorted(hashes))
        digest = hash_source(ascii((self.home, sorted(hashes.items()))).encode())
        return f"{self.source} {digest} {listed if len(listed) < _LONGEST_LIST else []}"


def is_current(hashes: Mapping[str, PluginHash], puzzle: str, stamp: str | None) -> bool:
    """Whether a stored result followed today's rules. A built-in puzzle's has no stamp."""
    return hashes[puzzle].matches(stamp) if puzzle in hashes else stamp is None


@contextmanager
def watching(module: str, installed: Iterable[str] = ()) -> Iterator[set[str]]:
    """Note what this top-level module reads from now on. Gives what it read within the block."""
    if not _modules:
        sys.addaudithook(_note)
    _modules.add(module)
    _installed.update(installed)
    before, loaded = set(_read[_SHARED]), set[str]()
    yield loaded
    loaded.update(_read[module], _read[_SHARED].keys() - before)


@cache
def _is_unchanged(plugin: PluginHash, stamp: str) -> bool:
    with suppress(ValueError, TypeError):  # The row may be damaged.
        paths = json.loads(stamp.split(" ", 2)[-1])
        # What this process has read is what it follows, whatever the files hold by now.
        ours = _read[_SHARED] | _read[plugin.module]
        now = {path: ours.get(path) or _file_hash(path) for path in paths}
        return plugin.loaded <= now.keys() and plugin._stamp_of(now) == stamp
    return False


def _note(event: str, arguments: tuple[Any, ...]) -> None:
    is_read = not arguments[2] & _WRITES if event == "open" else event == "sqlite3.connect"
    if not is_read or isinstance(arguments[0], int):
        return
    readers = {_reader(frame.f_globals) for frame, _ in walk_stack(sys._getframe())} - {None}
    if not readers:
        return
    path = os.fsdecode(arguments[0])
    with suppress(ValueError):
        path = source_from_cache(path)
    for reader in [_SHARED] if path.endswith(".py") else map(str, readers):
        if path not in _read[reader] and _may_be_edited(os.path.abspath(path)):
            _read[reader][path] = ""  # Hashing the file opens it too.
            _read[reader][path] = _file_hash(path)


def _reader(names: dict[str, Any]) -> str | None:
    """The plugin whose code has these globals, if any."""
    if (package := str(names.get("__name__")).partition(".")[0]) in _modules:
        return package
    return _SHARED if names.get("__file__") in _read[_SHARED] else None


def _may_be_edited(path: str) -> bool:
    """Not a library's, nor the system's, nor part of the plugin's own source."""
    if path.startswith(_folders_of(*_modules)):
        return not path.endswith(".py")
    own_files = (getattr(sys.modules.get(name), "__file__", None) for name in _modules)
    libraries = os.path.dirname(os.__file__), *site.getsitepackages(), site.getusersitepackages()
    others = tuple(folder + os.sep for folder in (*libraries, "/proc", "/sys"))
    ours = _folders_of("pipeline", "solver", "models")
    return path not in own_files and (path in _installed or not path.startswith(others + ours))


def _folders_of(*packages: str) -> tuple[str, ...]:
    paths = (getattr(sys.modules.get(name), "__path__", ()) for name in packages)
    return tuple(folder + os.sep for path in paths for folder in path)


def _file_hash(path: str) -> str:
    """Empty for a file that is missing, and for a pipe, which reading would drain."""
    with suppress(OSError):
        if os.path.isfile(path):
            with open(path, "rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return ""
