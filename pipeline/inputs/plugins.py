"""Users' own puzzles: from files given as `--plugin`, and from installed packages.

Code is loaded only because the user named or installed it, never because a store mentions it.
"""

import inspect
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path
from traceback import walk_tb
from types import ModuleType
from typing import NamedTuple

from pipeline.errors import CommandError
from pipeline.inputs.plugin_hash import PluginHash, watching
from pipeline.output.terminal import say
from solver import InvalidInstance, Option, Puzzle, parse
from solver.errors import quote
from solver.puzzle import AnyPuzzle, Catalog
from solver.puzzles import BUILT_IN
from solver.sources import hash_source, solver_hash

ENTRY_POINT_GROUP = "pipeline.puzzles"


class PluginFile(NamedTuple):
    """A plugin as it was when the command began, so that a later edit cannot split a run."""

    path: str
    source: bytes


class Rulebook(NamedTuple):
    """The puzzles that this command knows."""

    catalog: Catalog
    plugin_hashes: dict[str, PluginHash]
    """For each puzzle that is not built in."""
    files: tuple[PluginFile, ...]

    def solver_hash(self) -> str:
        if not self.plugin_hashes:
            return solver_hash()
        sources = sorted((name, plugin.source) for name, plugin in self.plugin_hashes.items())
        return hash_source(repr((solver_hash(), sources)).encode())

    def parse_stored(self, line: str) -> AnyPuzzle:
        """An instance from the store, or an error that says which plugin it needs."""
        name = line.partition(" ")[0]
        if name not in self.catalog:
            raise CommandError(
                f"this needs the rules of {name}: pass the file that defines it as --plugin FILE"
            )
        try:
            return parse(line, self.catalog)
        except InvalidInstance as error:
            raise CommandError(f"today's rules refuse the stored {quote(line)}: {error}") from error


def load_rulebook(paths: Iterable[Path] | None = None) -> Rulebook:
    """The built-in puzzles, the installed ones, and those in these files."""
    return rulebook_of(_read_files(paths or ()))


def lasting_rulebook(paths: Iterable[Path], warn: Callable[[str], None]) -> Rulebook:
    """The same for a program that asks again and again.

    A file runs once until it is edited, so that instances from several calls are of one class.
    """
    return _rulebook(_read_files(paths), _defined_once_in, warn)


def _read_files(paths: Iterable[Path]) -> tuple[PluginFile, ...]:
    files = {}
    for path in paths:
        try:
            files[str(path.resolve())] = path.read_bytes()
        except OSError as error:
            raise CommandError(f"cannot read the plugin {path}: {error.strerror}") from error
    return tuple(PluginFile(*file) for file in files.items())


def rulebook_of(files: Iterable[PluginFile], *, quiet: bool = False) -> Rulebook:
    with redirect_stdout(sys.stderr):  # What a plugin prints as it loads is not data.
        return _rulebook(tuple(files), _defined_in, (lambda _: None) if quiet else say)


_Found = tuple[type[AnyPuzzle], PluginHash]


def _rulebook(
    files: tuple[PluginFile, ...],
    defined_in: Callable[[PluginFile], list[_Found]],
    warn: Callable[[str], None],
) -> Rulebook:
    installed = _by_name(_installed(warn))
    # A file wins over an installed package, so that an author can try an edit.
    found = installed | _by_name(
        _with_its_bases(pair, installed.values()) for file in files for pair in defined_in(file)
    )
    return Rulebook(
        {**BUILT_IN, **{name: kind for name, (kind, _) in found.items()}},
        {name: plugin for name, (_, plugin) in found.items()},
        files,
    )


def _with_its_bases(found: _Found, installed: Iterable[_Found]) -> _Found:
    """A file that imports from an installed plugin changes when that does."""
    kind, plugin = found
    imported = map(inspect.getmodule, vars(sys.modules[plugin.module]).values())
    packages = {_top(module.__name__) for module in imported if module}
    if bases := sorted({base.source for _, base in installed if base.module in packages}):
        plugin = plugin._replace(source=hash_source(repr((plugin.source, bases)).encode()))
    return kind, plugin


def _top(module: str) -> str:
    return module.partition(".")[0]


def _by_name(found: Iterable[_Found]) -> dict[str, _Found]:
    named: dict[str, _Found] = {}
    for kind, plugin in found:
        if named.setdefault(kind.name, (kind, plugin))[0] is not kind:
            raise CommandError(f"two plugins define the puzzle {kind.name}")
    return named


def _defined_in(file: PluginFile) -> list[_Found]:
    # Each version has its own name, so that instances of an earlier one can still be pickled.
    module = ModuleType(f"pipeline_plugin_{hash_source(ascii(file).encode())}")
    module.__file__ = file.path
    sys.modules[module.__name__] = module  # Dataclasses look their module up there.
    try:
        with watching(module.__name__) as loaded:
            exec(compile(file.source, file.path, "exec", dont_inherit=True), vars(module))
        plugin = PluginHash(hash_source(file.source), file.path, module.__name__, frozenset(loaded))
        return [(kind, plugin) for kind in _puzzles_in(module)]
    except (Exception, SystemExit) as error:
        lines = [
            line for frame, line in walk_tb(error.__traceback__) if frame.f_globals is vars(module)
        ]
        place = f"{file.path}:{lines[-1]}" if lines else file.path
        raise CommandError(f"cannot load the plugin {place}: {_cause(error)}") from error


_defined_once_in = cache(_defined_in)


def _installed(warn: Callable[[str], None]) -> Iterator[_Found]:
    from importlib.metadata import entry_points

    for entry in entry_points(group=ENTRY_POINT_GROUP):
        try:
            top, listed = _top(entry.module), (entry.dist and entry.dist.files) or ()
            with watching(top, (os.path.abspath(file.locate()) for file in listed)) as loaded:
                target = entry.load()
            kinds = _puzzles_in(target) if inspect.ismodule(target) else [_vetted(target)]
            found = [
                (
                    kind,
                    PluginHash(
                        _installed_hash(kind), inspect.getfile(kind), top, frozenset(loaded)
                    ),
                )
                for kind in kinds
            ]
        except (Exception, SystemExit) as error:
            # One broken package must not stop the other puzzles.
            warn(f"warning: cannot load the installed plugin {entry.value}: {_cause(error)}")
        else:
            yield from found


def _installed_hash(kind: type[AnyPuzzle]) -> str:
    """The module that defines the puzzle, or all of its package: the rules may lie anywhere."""
    top = sys.modules[_top(kind.__module__)]
    folders = map(Path, getattr(top, "__path__", ()))
    paths = sorted(path for folder in folders for path in folder.rglob("*.py"))
    sources = (path.read_bytes() for path in paths or [Path(inspect.getfile(kind))])
    return hash_source(b"\0".join(filter(None, sources)))


def _puzzles_in(module: ModuleType) -> list[type[AnyPuzzle]]:
    kinds = [
        _vetted(kind)
        for kind in dict.fromkeys(filter(inspect.isclass, vars(module).values()))
        if issubclass(kind, Puzzle)
        and f"{kind.__module__}.".startswith(f"{module.__name__}.")
        and "name" in vars(kind)
    ]
    if not kinds:
        raise TypeError("it defines no subclass of solver.Puzzle with a `name`")
    return kinds


def _vetted(kind: object) -> type[AnyPuzzle]:
    if not (inspect.isclass(kind) and issubclass(kind, Puzzle)):
        raise TypeError(f"{kind!r} is not a subclass of solver.Puzzle")
    if not re.fullmatch("[a-z][a-z0-9_-]*", kind.name):
        raise TypeError(f"the name {kind.name!r} must be one lower-case word, such as rush-hour")
    if kind.name in BUILT_IN:
        raise TypeError(f"the name {kind.name} belongs to a built-in puzzle")
    missing = set(kind.__abstractmethods__) | {
        method
        for method in ("parse", "arguments")
        if inspect.getattr_static(kind, method) is vars(Puzzle)[method]
    }
    if missing:
        raise TypeError(f"{kind.__name__} must define {', '.join(sorted(missing))}")
    if not all(isinstance(option, Option) for option in kind.options.values()):
        raise TypeError("`options` must map each name to a solver.Option")
    if isinstance(kind.extensions, str) or not all(isinstance(end, str) for end in kind.extensions):
        raise TypeError('`extensions` must be a tuple of text, such as (".rush",)')
    return kind


def _cause(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"
