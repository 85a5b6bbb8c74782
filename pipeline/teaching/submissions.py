"""Marking solution files: pairing each with its instance, and solving each instance once."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pipeline import machine
from pipeline.errors import CommandError
from pipeline.files import Found, require_path
from pipeline.plugin_faults import PluginFault, plugin_faults
from pipeline.teaching.handouts import INSTANCE_FILE, name_key
from solver import InvalidInstance, Limits, Result, solve
from solver.limits import format_bytes
from solver.marking import Mark, Verdict, mark
from solver.puzzle import AnyPuzzle
from solver.reading import Context, read_one
from solver.reading.text import decode

SOLUTION_FILE = "solution.txt"
_NOT_STUDENTS = (".", "__MACOSX", "__pycache__")


class Submission(NamedTuple):
    student: str
    instance: Path
    solution: Path


class Marker:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._results: dict[str, Result] = {}
        # The longest answers pass the limit on instance files. Decoding takes three copies.
        self._largest_file = machine.memory_share() // 3

    def mark_file(self, puzzle: AnyPuzzle, path: Path) -> Mark:
        with plugin_faults(type(puzzle)):
            best = self._best(puzzle)
        try:
            text = self._read(path)
            # A file may lead a plugin to states that the search never met.
            with plugin_faults(type(puzzle)):
                return mark(puzzle, text, best)
        except (FileNotFoundError, NotADirectoryError):
            return Mark(Verdict.MISSING, None, best.length, "no such file")
        except OSError as error:
            cause = f"cannot be read: {error.strerror or error}"
            return Mark(Verdict.UNREADABLE, None, best.length, cause)
        except PluginFault as fault:
            return Mark(Verdict.UNREADABLE, None, best.length, str(fault))

    def mark_submission(self, submission: Submission, context: Context) -> Mark:
        """Whatever is wrong with one student's files is that student's mark, and stops nothing."""
        _, instance, solution = submission
        if not os.path.exists(instance):
            return Mark(Verdict.MISSING, message=f"there is no {instance}")
        try:
            absolute = os.path.abspath(instance)
            puzzle = read_one(Found(absolute).read(), absolute, context)
        except InvalidInstance as error:
            return Mark(Verdict.UNREADABLE, message=error.located(str(instance)))
        if os.path.exists(solution) and not os.path.isfile(solution):
            # A pipe would keep the rest of the class waiting for ever.
            return Mark(Verdict.UNREADABLE, message="not a regular file")
        try:
            return self.mark_file(puzzle, solution)
        except PluginFault as fault:
            return Mark(Verdict.UNREADABLE, message=f"{instance}: {fault}")

    def _best(self, puzzle: AnyPuzzle) -> Result:
        if (key := str(puzzle)) not in self._results:
            self._results[key] = solve(puzzle, limits=self._limits)
        return self._results[key]

    def _read(self, path: Path) -> str:
        data = bytearray()
        with path.open("rb") as file:
            while block := file.read(2**20):
                data += block
                if len(data) > self._largest_file:
                    raise OSError(f"it is larger than {format_bytes(self._largest_file)}")
        return decode(bytes(data))


def class_submissions(folder: Path, instances: Path | None) -> Iterator[Submission]:
    """One for each student who has a folder in either place, in the order of their names."""
    handed_in = _students(folder)
    handed_out = _students(instances) if instances else []
    present = set(map(name_key, handed_in))
    absent = [name for name in handed_out if name_key(name) not in present]
    if not handed_in + absent:
        raise CommandError(f"{folder} has no folders in it; --each takes one folder a student")
    for name in sorted(handed_in + absent, key=name_key):
        home = _inside(instances, name) if instances else folder / name
        yield Submission(name, _inside(home, INSTANCE_FILE), _inside(folder / name, SOLUTION_FILE))


def _students(folder: Path) -> list[str]:
    if not require_path(folder).is_dir():
        raise CommandError(f"{folder} is not a folder; it should hold one folder a student")
    names = (name for name in os.listdir(folder) if not name.startswith(_NOT_STUDENTS))
    return sorted(name for name in names if os.path.isdir(folder / name))


def _inside(folder: Path, name: str) -> Path:
    """The entry of this name, in any letter case, since it may come from any file system."""
    if os.path.lexists(folder / name):
        return folder / name
    try:
        alike = [entry for entry in os.listdir(folder) if name_key(entry) == name_key(name)]
    except OSError:
        alike = []
    return folder / min(alike, default=name)
