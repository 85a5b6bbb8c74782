"""What the player has done, kept in a file for each puzzle in their data folder.

A browser's storage belongs to one port, so it cannot hold this. Each board has a `record` under its
one-line form, which includes its rules, and so has the same one in every deck. Each deck has a
`place`: the card that was last opened.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path
from pydantic import BaseModel, ValidationError

from pipeline.errors import CommandError
from solver.disk import replacing

LOCK_SECONDS = 5


class ProgressError(CommandError):
    """The file cannot be read or written. The game can go on without it."""


class State(StrEnum):
    """How far a card has come, from worst to best."""

    NEW = "new"
    STARTED = "started"
    SHOWN = "shown"
    HINTED = "hinted"
    WON = "won"

    @property
    def label(self) -> str:
        special = {State.SHOWN: "Played by Solve", State.HINTED: "Won with hints"}
        return special.get(self, self.capitalize())

    @property
    def is_win(self) -> bool:
        return self in (State.HINTED, State.WON)


class Record(BaseModel, extra="forbid", frozen=True):
    moves: list[str] = []
    """The game as it stands."""
    by_solve: bool = False
    """Whether Solve played the last of those."""
    hinted: bool = False
    """Whether Hint or Solve has ever given anything away."""
    state: State = State.NEW

    def after(self, moves: list[str], *, won: bool, by_solve: bool, hinted: bool) -> "Record":
        """A card keeps its best state, and a hint once seen counts against every later win.

        >>> peeked = Record().after([], won=False, by_solve=False, hinted=True)
        >>> peeked.after(["Ra1xb1"], won=True, by_solve=False, hinted=False).state.label
        'Won with hints'
        """
        hinted = hinted or by_solve or self.hinted
        if won:
            state = State.SHOWN if by_solve else State.HINTED if hinted else State.WON
        else:
            state = State.STARTED if moves or hinted else State.NEW
        best = max(self.state, state, key=list(State).index)
        return Record(moves=moves, by_solve=by_solve, hinted=hinted, state=best)


class Progress(BaseModel, extra="forbid"):
    records: dict[str, Record] = {}
    places: dict[str, int] = {}
    """By each deck's key."""


def data_folder() -> Path:
    folder = os.environ.get("PIPELINE_DATA") or user_data_path("puzzle-pipeline", appauthor=False)
    return Path(folder)


def progress_file(puzzle: str) -> Path:
    return data_folder() / f"{puzzle}.json"


def read_progress(puzzle: str) -> Progress:
    path = progress_file(puzzle)
    try:
        return Progress.model_validate_json(path.read_bytes())
    except FileNotFoundError:
        return Progress()
    except OSError as error:
        raise _unusable(path, error) from error
    except ValidationError as error:
        raise ProgressError(
            f"Progress is not being saved: {path} is damaged; mend it, or move it away"
        ) from error


def progress_or_trouble(puzzle: str) -> tuple[Progress, str | None]:
    """For what must be shown in any case: the progress, or none and the reason."""
    try:
        return read_progress(puzzle), None
    except ProgressError as error:
        return Progress(), str(error)


@contextmanager
def editing_progress(puzzle: str) -> Iterator[Progress]:
    """Saves what the block changes. Other tabs and servers wait, so none undoes another's work."""
    path = progress_file(puzzle)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock"), timeout=LOCK_SECONDS):
            progress = read_progress(puzzle)
            yield progress
            with replacing(path) as file:
                file.write(progress.model_dump_json(indent=1, exclude_defaults=True).encode())
    except OSError as error:
        raise _unusable(path, error) from error


def _unusable(path: Path, error: OSError) -> ProgressError:
    return ProgressError(f"Progress is not being saved: {path}: {error.strerror or error}")
