"""The four grades of a deck."""

from collections.abc import Sequence
from enum import StrEnum
from fractions import Fraction
from typing import Any, NamedTuple


class Grade(StrEnum):
    BEGINNER = "beginner"
    INTERMEDIATE = "intermediate"
    ADVANCED = "advanced"
    EXPERT = "expert"


class Level(NamedTuple):
    puzzle: Any
    length: int
    chance: Fraction


def dealt(levels: Sequence[Level]) -> list[tuple[str, Any]]:
    """Each puzzle after the folder of its quarter, rising by length and then by falling chance."""
    folders = [f"{number}-{grade}" for number, grade in enumerate(Grade, start=1)]
    rising = sorted(levels, key=lambda level: (level.length, -level.chance))
    quarters = max(len(levels), len(folders))
    return [(folders[len(folders) * n // quarters], level.puzzle) for n, level in enumerate(rising)]
