"""What Water's amount and jugs are called in files."""

from solver.reading.labels import Vocabulary
from solver.reading.numbers import NumberReader

_JUGS = "jug jugs capacity capacities bucket buckets cap"
_UNITS = "litre litres liter liters gallon gallons ml"


class WaterReader(NumberReader):
    vocabulary = Vocabulary(
        roles={
            "amount": "amount desired goal target end finish final stop measure",
            "jug": f"{_JUGS} bottle bottles tank tanks big small medium large",
        },
        telling=f"amount desired {_JUGS}",
        units=f"water volume l {_UNITS}",
        repeated="jug",
        fixed={"start": ("start starting begin initial levels", "0")},
    )
    own_words = rf"amount goal target full {_JUGS} {_UNITS} (?:water|levels)(?=:?.\d++$|:.\d)"
    title = r"water[ -]?jugs?|(?:water )?(?:jug|bucket)s? (?:puzzle|problem|riddle)s?|^jugs$"
