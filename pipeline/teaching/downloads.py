"""Whose work is whose, by the names that a download gives its files and folders.

Nia Okafor/solution.txt                                  a folder a student
okafornia_LATE_50_900_solution-1.txt                     Canvas
Nia Okafor_410_assignsubmission_file_/solution.txt       Moodle
Nia Okafor_410_assignsubmission_file_solution.txt        Moodle, without folders
submission_7001/solution.txt, submission_metadata.yml    Gradescope
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from pipeline.errors import CommandError
from pipeline.teaching.folders import Entry, children, is_folder, read

_CANVAS = re.compile(r"(.+?)(?i:_late)?_(\d+)_(?:\d+_(.+)|((?:text|link)\.html))")
_MOODLE = re.compile(r"(.+?)(?:_(\d+))?_assignsubmission_[a-z]+_?(.*)")
_CANVAS_COPY = re.compile(r"-\d+(?=\.\w+$)")
_METADATA = "submission_metadata.yml"


@dataclass(eq=False)
class StudentWork:
    """What one student handed in."""

    name: str
    ids: tuple[str, ...]
    place: Entry
    """The folder that holds it, or its first file."""
    entries: list[tuple[str, Entry]] = field(default_factory=list)
    """Each file and folder, with the name that the student gave it."""
    downloaded: bool = True


def works_in(folder: Entry) -> tuple[list[StudentWork], list[Entry]]:
    """The work at the top of a folder, and the entries there that are nobody's."""
    entries = children(folder)
    submitters = _submitters(entries)
    canvas = _is_from_canvas(entries)
    works: dict[object, StudentWork] = {}
    strays = []

    def add(key: object, work: StudentWork, name: str) -> None:
        entry = work.place
        inside = [(child.name, child) for child in children(entry)]
        works.setdefault(key, work).entries += inside if is_folder(entry) else [(name, entry)]

    for entry in entries:
        if submitters.get(entry.name):
            for name, *ids in submitters[entry.name]:
                add((entry, name, *ids), StudentWork(name, tuple(ids), entry), entry.name)
        elif match := _MOODLE.fullmatch(entry.name):
            add(match.group(1, 2), StudentWork(match[1], (match[2] or "",), entry), match[3])
        elif canvas and (match := _CANVAS.fullmatch(entry.name)):
            name = _CANVAS_COPY.sub("", match[3] or match[4])
            add(match[2], StudentWork(match[1], (match[2],), entry), name)
        elif is_folder(entry) and entry.name not in submitters:
            add(entry, StudentWork(entry.name, (), entry, downloaded=False), "")
        elif entry.name != _METADATA:
            strays.append(entry)
    return list(works.values()), strays


def _is_from_canvas(entries: list[Entry]) -> bool:
    """A `marks_2026_10_01.csv` among students' folders has the shape of Canvas's names too."""
    files = [e.name for e in entries if not is_folder(e) and _CANVAS.fullmatch(e.name)]
    alone = all(_CANVAS.fullmatch(entry.name) for entry in entries if is_folder(entry))
    return any(alone or "solution" in name.lower() for name in files)


def _submitters(entries: list[Entry]) -> dict[str, list[list[str]]]:
    """For each of Gradescope's folders, a name and ids for each member of the group."""
    for file in (entry for entry in entries if entry.name == _METADATA):
        import yaml

        # This loader keeps every value as text, so that a student may be `No` with the id `007`.
        loader = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
        try:
            # Gradescope sometimes ends the document between two submissions, and goes on.
            text = re.sub(rb"(?m)^(\.\.\.|---)[ \r]*$", b"", read(file))
            return dict(_groups(yaml.load(text, loader) or {}))
        except (OSError, yaml.YAMLError) as error:
            raise CommandError(f"cannot read {file}: {' '.join(str(error).split())}") from error
        except (AttributeError, TypeError) as error:
            raise CommandError(f"{file} does not list submitters as Gradescope does") from error
    return {}


def _groups(metadata: Any) -> Iterator[tuple[str, list[list[str]]]]:
    """A submission that was replaced is nobody's."""
    for submission in metadata.values():
        for earlier in submission.get(":history") or ():
            yield f"submission_{earlier.get(':id')}", []
    for folder, submission in metadata.items():
        people = (
            [person[key].strip() for key in (":name", ":sid", ":email") if person.get(key)]
            for person in submission.get(":submitters") or ()
        )
        if group := list(filter(None, people)):
            yield folder, group
