"""Marking solution files, with one search for each distinct start."""

import os
from contextlib import nullcontext
from functools import cache
from pathlib import Path

from pipeline.inputs.files import Found
from pipeline.inputs.plugin_faults import PluginFault
from pipeline.teaching import folders
from pipeline.teaching.folders import Entry
from pipeline.teaching.marksheet import Marked
from pipeline.teaching.submissions import Submission, class_submissions
from pipeline.workers.runner import Runner
from solver import InvalidInstance
from solver.marking import Mark, Verdict
from solver.reading.text import decode

_NO_SUCH_FILE = "no such file"


class Marker:
    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._best = cache(runner.solve)

    def mark_files(self, start: Path, *solutions: Path) -> list[Marked]:
        instance = self._runner.read_file(start)
        return [Marked(str(path), self._mark_file(instance, path)) for path in solutions]

    def mark_class(self, submissions: Path, handouts: Path | None) -> list[Marked]:
        with (
            folders.opened(submissions) as handed_in,
            folders.opened(handouts) if handouts else nullcontext() as handed_out,
        ):
            return [
                Marked(submission.solution.path, self._mark_student(submission), submission.student)
                for submission in class_submissions(handed_in, handed_out)
            ]

    def _mark_student(self, submission: Submission) -> Mark:
        """Whatever is wrong with one student's files is that student's mark, and stops nothing."""
        _, start, solution = submission
        if start.file is None or (isinstance(start.file, Path) and not os.path.exists(start.file)):
            return Mark(Verdict.MISSING, message=start.note or f"there is no {start.path}")
        if isinstance(solution.file, Path) and _is_special(solution.file):
            # A pipe would keep the rest of the class waiting for ever.
            return Mark(Verdict.UNREADABLE, message="not a regular file")
        try:
            instance = self._runner.read(_read_start(start.file), os.path.abspath(start.path))
            if solution.file is None:
                shortest = self._best(instance).length
                return Mark(Verdict.MISSING, None, shortest, solution.note or _NO_SUCH_FILE)
            mark = self._mark_file(instance, solution.file)
        except InvalidInstance as error:
            return Mark(Verdict.UNREADABLE, message=error.located(start.path))
        except PluginFault as fault:
            return Mark(Verdict.UNREADABLE, message=f"{start.path}: {fault}")
        notes = filter(None, (start.note, solution.note, mark.message))
        return mark._replace(message="; ".join(notes) or None)

    def _mark_file(self, instance: str, file: Entry) -> Mark:
        best = self._best(instance)
        try:
            return self._runner.mark(instance, decode(folders.read(file)), best)
        except (FileNotFoundError, NotADirectoryError):
            return Mark(Verdict.MISSING, None, best.length, _NO_SUCH_FILE)
        except OSError as error:
            return Mark(Verdict.UNREADABLE, None, best.length, _unreadable(error))
        # A file may be no text, or may lead a plugin to states that the search never met.
        except (InvalidInstance, PluginFault) as fault:
            return Mark(Verdict.UNREADABLE, None, best.length, str(fault))


def _is_special(path: Path) -> bool:
    return os.path.exists(path) and not os.path.isfile(path)


def _read_start(file: Entry) -> bytes:
    try:
        return Found(os.path.abspath(file)).read() if isinstance(file, Path) else folders.read(file)
    except OSError as error:
        raise InvalidInstance(_unreadable(error)) from error


def _unreadable(error: OSError) -> str:
    return f"cannot be read: {error.strerror or error}"
