"""What a clock's three numbers are called in files."""

from solver.reading.labels import Vocabulary
from solver.reading.numbers import NumberReader


class ClockReader(NumberReader):
    vocabulary = Vocabulary(
        roles={
            "hours": "hours dial",
            "start": "start starting begin from initial current origin src",
            "goal": "goal target end ending finish final stop to desired destination dest",
        },
        telling="hours dial",
        units="clock hour time position hand total",
        fixed={"step": ("step stride", "1")},
    )
    own_words = r"hours start goal target (?:anti-?|counter-?)?clockwise (?:end|finish)(?=:?.\d)"
