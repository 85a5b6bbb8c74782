"""What every comparison is given, and what it gives."""

import tempfile
from pathlib import Path
from typing import NamedTuple

BASELINES = Path(__file__).absolute().parent / "baselines"


class Figure(NamedTuple):
    work: str
    beside: str
    ours: float
    theirs: float
    most: float | None
    """The target: the highest that ours over theirs may be."""
    unit: str = "s"


class Bench(NamedTuple):
    rounds: int
    folder: Path
    peers: Path | None

    def fresh(self) -> Path:
        """An empty folder, which means no store and a cold cache."""
        return Path(tempfile.mkdtemp(dir=self.folder))


def require_equal(found: object, expected: object) -> None:
    """A quick wrong answer is no result."""
    if found != expected:
        raise RuntimeError(f"the answers differ: {found} is not {expected}")
