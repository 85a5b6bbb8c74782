"""The four grades of a deck."""

from collections.abc import Sequence
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple


class Grade(StrEnum):
    BEGINNER = "beginner"
    INTERMEDIATE = "intermediate"
    ADVANCED = "advanced"
    EXPERT = "expert"


class Level(NamedTuple):
    text: str
    """Of its file."""
    length: int = 0
    chance: Fraction = Fraction(1)


def dealt(levels: Sequence[Level]) -> list[tuple[str, str]]:
    """Each text after the folder of its quarter, rising by length and then by falling chance."""
    folders = [f"{number}-{grade}" for number, grade in enumerate(Grade, start=1)]
    rising = sorted(levels, key=lambda level: (level.length, -level.chance))
    quarters = max(len(levels), len(folders))
    return [(folders[len(folders) * n // quarters], level.text) for n, level in enumerate(rising)]
