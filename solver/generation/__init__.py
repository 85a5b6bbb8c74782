"""Making new instances. A puzzle's `generator` proposes candidates, and `generate` sifts them.

>>> from solver import Water
>>> generator = generator_for(Water, Wanted(min_length=8), {"jugs": "2"})
>>> print(*generate(generator, count=2, seed=1), sep=", ")
water 1 13 10, water 3 17 5
"""

from solver.generation.choosing import generator_class, generator_for
from solver.generation.generator import CannotGenerate, Generator, Wanted, setting
from solver.generation.sifting import generate

__all__ = [
    "CannotGenerate",
    "Generator",
    "Wanted",
    "generate",
    "generator_class",
    "generator_for",
    "setting",
]
