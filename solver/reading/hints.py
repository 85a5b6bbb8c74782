"""Which puzzle a file is meant for, when its contents do not say."""

import os
import re
from functools import lru_cache
from typing import NamedTuple

from solver.puzzle import AnyPuzzle, Catalog
from solver.reading.captions import label_words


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
    folder, _, name = path.rpartition(os.sep)
    extension = name.rpartition(".")[2].lower() if "." in name else None
    for kind in catalog.values():
        if extension == kind.name or any(
            extension == end.lstrip(".").lower() for end in kind.extensions
        ):
            return Hint((kind,))
    puzzles = tuple(catalog)
    if named := _mentioned(name, puzzles):
        return Hint(tuple(catalog[puzzle] for puzzle in named))
    return Hint(tuple(catalog[puzzle] for puzzle in _in_folder(folder, puzzles)), from_folder=True)


@lru_cache(maxsize=64)
def _in_folder(folder: str, puzzles: tuple[str, ...]) -> list[str]:
    nearest_first = reversed(folder.split(os.sep))
    return next(filter(None, (_mentioned(name, puzzles) for name in nearest_first)), [])


def _mentioned(name: str, puzzles: tuple[str, ...]) -> list[str]:
    """The puzzles named in whole words. A longer name hides those inside it: `water-sort`."""
    letters = name.lower()
    suspects = [puzzle for puzzle in puzzles if puzzle in letters or not puzzle.isalpha()]
    # `FruitCake` is one word or two.
    spellings = [_words(name), _words(letters)] if suspects else []
    named = []
    for puzzle in sorted(suspects, key=len, reverse=True):
        spaced = _words(puzzle)
        pattern = f"{spaced}| {spaced.replace(' ', '')} "
        if any(re.search(pattern, spelling) for spelling in spellings):
            named.append(puzzle)
            spellings = [re.sub(pattern, " ", spelling) for spelling in spellings]
    return named


def _words(name: str) -> str:
    return f" {' '.join(label_words(name))} "
