"""Pairing each student's solution file with their start. What is in doubt is said, not guessed."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PurePath
from typing import NamedTuple

from pipeline.errors import CommandError
from pipeline.output.filenames import INSTANCE_FILE, SOLUTION_FILE
from pipeline.output.terminal import counted, say
from pipeline.teaching.downloads import StudentWork, works_in
from pipeline.teaching.folders import Entry, children, files_under, is_folder
from pipeline.teaching.names import Register, folder_key, tagged

_LATE = re.compile(r"[\W_]+late\W*$", re.IGNORECASE)
_NEAR_MISSES = {
    SOLUTION_FILE: re.compile(r"(.*[^a-z])?solution(s?|.*\.txt)"),
    INSTANCE_FILE: re.compile(r"(.*[^a-z])?initial[ _-]?state(.*\.txt)?"),
}
_MOST_LISTED = 5


class Choice(NamedTuple):
    """A file that was looked for."""

    path: str
    """Where it is, or where it should be."""
    file: Entry | None = None
    note: str | None = None
    """Which file was taken, if not the expected one, or else why none was."""


class Submission(NamedTuple):
    student: str
    instance: Choice
    solution: Choice


def class_submissions(handed_in: Entry, handed_out: Entry | None) -> list[Submission]:
    """One for each student who is in either place, in the order of their names."""
    handouts = _handouts(handed_out) if handed_out else {}
    handed_in = _unwrapped(handed_in, handouts)
    works, strays = works_in(handed_in)
    if not works and not handouts:
        raise CommandError(f"{handed_in} has no folders in it; --each takes one folder a student")
    if strays:
        listed = _listed([entry.name for entry in strays])
        say(f"{handed_in}: passed over {counted(len(strays), 'entry', 'entries')}: {listed}")
    if handed_out:
        submissions = _matched(works, handouts, handed_in, handed_out)
    else:
        submissions = (
            Submission(label, _choose(work, INSTANCE_FILE), _choose(work, SOLUTION_FILE))
            for work, label in _labels(works).items()
        )
    return sorted(submissions, key=lambda submission: folder_key(submission.student))


def _handouts(folder: Entry) -> dict[str, Entry]:
    return {entry.name: entry for entry in children(_unwrapped(folder, {})) if is_folder(entry)}


def _unwrapped(top: Entry, handouts: Mapping[str, Entry]) -> Entry:
    """Zipping and unzipping wrap a class in one more folder, which is not a student."""
    if sum(map(is_folder, children(top))) != 1:
        return top
    register, folder = Register(handouts), top
    for _ in range(4):
        works, _strays = works_in(folder)
        filled = sum(any(name.lower() in _NEAR_MISSES for name, _ in w.entries) for w in works)
        if filled > 1 or any(work.downloaded or register.candidates(work.name) for work in works):
            return folder
        if filled or len(works) != 1:
            break
        folder = works[0].place
    return top


def _labels(works: Sequence[StudentWork]) -> dict[StudentWork, str]:
    """What a row calls work that has no handout to be named after."""
    names = {}
    for work in works:
        own_folder = is_folder(work.place) and work.place.name.startswith(work.name)
        names[work] = work.place.name if own_folder else work.name
    counts = Counter(names.values())
    return {
        work: tagged(name, work.ids[0]) if counts[name] > 1 and work.ids else name
        for work, name in names.items()
    }


def _matched(
    works: Sequence[StudentWork], handouts: Mapping[str, Entry], handed_in: Entry, handed_out: Entry
) -> Iterator[Submission]:
    register, labels = Register(handouts), _labels(works)
    owners = _owners(works, handouts, register)
    absent: dict[str, list[str]] = {name: [] for name in handouts.keys() - owners.values()}
    for work in works:
        student = labels[work]
        if owner := owners.get(work):
            student = student if folder_key(student) == folder_key(owner) else owner
            start = _start(handouts[owner])
        else:
            guesses = register.candidates(work.name)
            guesses = guesses or [name for name in register.similar(work.name) if name in absent]
            for name in absent.keys() & guesses:
                absent[name].append(work.place.name)
            path = os.path.join(str(handed_out), student, INSTANCE_FILE)
            start = Choice(path, note=_doubt("it may be the work of", guesses))
        yield Submission(student, start, _choose(work, SOLUTION_FILE))
    for name, places in sorted(absent.items()):
        path = str(Path(str(handed_in), name, SOLUTION_FILE))
        solution = Choice(path, note=_doubt("the work may be", places) or "no work was found")
        yield Submission(name, _start(handouts[name]), solution)


def _owners(
    works: Sequence[StudentWork], handouts: Mapping[str, Entry], register: Register
) -> dict[StudentWork, str]:
    """A folder of a student's name is theirs. Other work must fit them alone, and have no rival."""
    by_key = {folder_key(name): name for name in reversed(list(handouts))}
    owners = {}
    claims = defaultdict(list)
    for work in works:
        folder = work.place.name
        if is_folder(work.place) and folder_key(folder) in by_key:
            owners[work] = folder if folder in handouts else by_key[folder_key(folder)]
        elif name := register.find(work.name, work.ids) or register.find(_LATE.sub("", work.name)):
            claims[name].append(work)
    unclaimed = claims.keys() - owners.values()
    return owners | {claims[name][0]: name for name in unclaimed if len(claims[name]) == 1}


def _doubt(wording: str, names: Sequence[str]) -> str | None:
    return f"not matched: {wording} {_listed(names, 'or')}" if names else None


def _start(handout: Entry) -> Choice:
    entries = [(entry.name, entry) for entry in children(handout)]
    for file in _named(entries, INSTANCE_FILE):
        return Choice(str(file), file)
    return _not_listed(handout, INSTANCE_FILE)


def _choose(work: StudentWork, wanted: str) -> Choice:
    """The file of this name, or else the only one that is nearly so, at any depth."""
    exact = _named(work.entries, wanted)
    if len(exact) == 1:
        return Choice(str(exact[0]), exact[0])
    files = [
        (name if file is entry else file.name, file)
        for name, entry in work.entries
        for file in files_under(entry)
    ]
    near = exact or [file for name, file in files if _NEAR_MISSES[wanted].fullmatch(name.lower())]
    if len(near) == 1:
        return Choice(str(near[0]), near[0], f"used {_within(work, near[0])}")
    if near:
        listed = _listed([_within(work, file) for file in near], "or")
        return Choice(str(work.place), note=f"{wanted} could be {listed}; keep one")
    if work.downloaded and files:
        listed = _listed([name for name, _ in files])
        return Choice(str(work.place), note=f"no {wanted}, only {listed}")
    return _not_listed(work.place, wanted)


def _named(entries: Sequence[tuple[str, Entry]], wanted: str) -> list[Entry]:
    """In any letter case if need be, since they may come from any file system."""
    exact = [entry for name, entry in entries if name == wanted]
    return exact or [entry for name, entry in entries if name.lower() == wanted]


def _not_listed(folder: Entry, name: str) -> Choice:
    """On a disk, opening it will tell a missing file from a folder that may not be read."""
    if isinstance(folder, Path):
        return Choice(str(folder / name), folder / name)
    return Choice(f"{folder}/{name}")


def _within(work: StudentWork, file: Entry) -> str:
    top = work.place if is_folder(work.place) else os.path.dirname(str(work.place))
    # Not `relpath`, which on Windows takes a zip's folder `con` for a device on another drive.
    return str(PurePath(str(file)).relative_to(str(top)))


def _listed(names: Sequence[str], last: str = "and") -> str:
    """
    >>> _listed(["a", "b", "c"], "or"), _listed("abcdefg")
    ("'a', 'b' or 'c'", "'a', 'b', 'c', 'd', 'e' and 2 more")
    """
    shown = [f"'{name}'" for name in names[:_MOST_LISTED]]
    if len(names) > _MOST_LISTED:
        shown.append(f"{len(names) - _MOST_LISTED:,} more")
    return f" {last} ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))
