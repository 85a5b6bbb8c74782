"""What every comparison is given, and what it gives."""

import csv
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).absolute().parent.parent
BASELINES = ROOT / "benchmarks" / "baselines"
_SHARED = ROOT.parent / "shared" / "known-answers"


class Figure(NamedTuple):
    work: str
    beside: str
    ours: float
    theirs: float | None
    """None if the peer is not installed."""
    most: float | None
    """The target: the highest that ours over theirs may be."""
    unit: str = "s"


class Bench(NamedTuple):
    rounds: int
    folder: Path
    peers: Path | None
    twsearch: Path | None

    def fresh(self) -> Path:
        """An empty folder, which means no store and a cold cache."""
        return Path(tempfile.mkdtemp(dir=self.folder))


def known_answers(name: str, folder: Path = _SHARED) -> list[dict[str, str]]:
    """The rows of a file, by default one of other people's, which the project does not carry."""
    path = folder / name
    if not path.exists():
        print(f"Skipping a comparison, for want of {path}", file=sys.stderr)
        return []
    lines = (line for line in path.read_text().splitlines() if not line.startswith("#"))
    return list(csv.DictReader(lines, delimiter="\t"))


def require_equal(found: object, expected: object) -> None:
    """A quick wrong answer is no result."""
    if found != expected:
        raise RuntimeError(f"the answers differ: {found} is not {expected}")
