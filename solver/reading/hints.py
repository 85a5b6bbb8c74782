"""Which puzzle a file is meant for, when its contents do not say."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from solver.puzzle import AnyPuzzle, Catalog


class Hint(NamedTuple):
    kinds: tuple[type[AnyPuzzle], ...] = ()
    """Several when one name mentions several, which settles nothing."""
    from_folder: bool = False

    @property
    def kind(self) -> type[AnyPuzzle] | None:
        return self.kinds[0] if len(self.kinds) == 1 else None


def find_hint(path: str, catalog: Catalog, chosen: str | None) -> Hint:
    """From `--puzzle`, else the extension, else the file's name, else the nearest folder."""
    if chosen and chosen.lower() in catalog:
        return Hint((catalog[chosen.lower()],))
    folder, name = os.path.split(path)
    extension = os.path.splitext(name)[1][1:].lower()
    for kind in catalog.values():
        if extension in (kind.name, *(end.lstrip(".").lower() for end in kind.extensions)):
            return Hint((kind,))
    if kinds := _mentioned(name, catalog):
        return Hint(kinds)
    for name in _nearest_first(folder):
        if kinds := _mentioned(name, catalog):
            return Hint(kinds, from_folder=True)
    return Hint()


def _nearest_first(folder: str) -> Iterator[str]:
    return reversed(folder.split(os.sep))


def _mentioned(name: str, catalog: Catalog) -> tuple[type[AnyPuzzle], ...]:
    """The puzzles named in whole words. A longer name hides those inside it: `water-sort`."""
    letters = name.lower()
    suspects = [puzzle for puzzle in catalog if puzzle[:2] in letters or not puzzle.isalpha()]
    words = _words(name) if suspects else ""
    kinds = []
    for puzzle in sorted(suspects, key=len, reverse=True):
        spaced = _words(puzzle)
        for spelling in (spaced, f" {spaced.replace(' ', '')} "):
            if spelling in words:
                kinds.append(catalog[puzzle])
                words = words.replace(spelling, " ")
                break
    return tuple(kinds)


def _words(name: str) -> str:
    """
    >>> _words("myWaterJugs2_b.txt")
    ' my water jugs 2 b txt '
    """
    humps = re.sub("(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", name)
    return " ".join(["", *re.findall(r"[^\W\d_]+|\d+", humps.lower()), ""])
