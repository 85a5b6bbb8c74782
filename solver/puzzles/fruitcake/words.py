"""What follows from the goal word alone."""

from collections import Counter
from functools import lru_cache
from math import factorial, prod


@lru_cache(maxsize=4096)
def goal_key(word: str, any_tower: bool = False) -> str:
    """Renaming letters or towers changes no distance, so only the pattern of repeats counts.

    >>> goal_key("pudding")
    'fruitcake-abccefg'
    """
    pattern = "".join(chr(ord("a") + word.index(letter)) for letter in word)
    return f"fruitcake-{pattern}-any" if any_tower else f"fruitcake-{pattern}"


@lru_cache(maxsize=256)
def count_states(word: str) -> int:
    """Every order of the letters and of two breaks between towers can be reached."""
    return factorial(len(word) + 2) // prod(map(factorial, [2, *Counter(word).values()]))
