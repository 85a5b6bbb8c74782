"""What Water's amount and jugs are called in files."""

from solver.reading.labels import Vocabulary
from solver.reading.numbers import NumberReader

_UNITS = "l litre litres liter liters gallon gallons ml"
_NOT_A_TITLE = r"^(?!water jugs? \d++$)"
_AMOUNT_OR_TITLE = r"^water:? \d++$"
_VARIANT = r"\b(?:start|begin|initial)\w*+.*\bfull\b|\b(?:goal|target)\b.*\b(?:total|both|each)\b"


class WaterReader(NumberReader):
    vocabulary = Vocabulary(
        roles={
            "amount": "amount desired goal target end finish final stop measure",
            "jug": "jug jugs capacity capacities bucket buckets cap big small medium large",
        },
        telling="amount desired jug jugs capacity capacities bucket buckets cap",
        units=f"water volume first second third {_UNITS}",
        repeated="jug",
        fixed={"start": ("start starting begin initial", "0")},
    )
    mentions = (
        rf"(?i){_NOT_A_TITLE}.*?(?:{vocabulary.mentions(f'get hold {_UNITS}')})"
        rf"|{_AMOUNT_OR_TITLE}|{_VARIANT}"
    )
