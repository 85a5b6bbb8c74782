"""What Water's amount and jugs are called in files."""

from solver.reading.labels import Vocabulary
from solver.reading.numbers import NumberReader

_JUGS = "jug jugs capacity capacities bucket buckets cap"
_UNITS = "l litre litres liter liters gallon gallons ml"
_NOT_A_TITLE = r"^(?!water jugs? \d++$)"
_AMOUNT_OR_TITLE = r"^water:? \d++$"
_VARIANT = (
    r"\b(?:start|begin|initial|jug)\w*+.*\bfull\b"
    r"|\b(?:goal|target|must)\b.*\b(?:total|both|each|equally|in the \w++ jug)\b"
)


class WaterReader(NumberReader):
    vocabulary = Vocabulary(
        roles={
            "amount": "amount desired goal target end finish final stop measure",
            "jug": f"{_JUGS} bottle bottles tank tanks big small medium large",
        },
        telling=f"amount desired {_JUGS}",
        units=f"water volume {_UNITS}",
        repeated="jug",
        fixed={"start": ("start starting begin initial levels", "0")},
    )
    mentions = (
        rf"(?i){_NOT_A_TITLE}.*?(?:{vocabulary.mentions(f'get hold {_UNITS}')})"
        rf"|{_AMOUNT_OR_TITLE}|{_VARIANT}"
    )
