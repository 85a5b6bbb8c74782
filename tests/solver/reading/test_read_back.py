"""The workers know an instance by its one-line form, so that must not lose anything."""

from dataclasses import dataclass, field, make_dataclass

import pytest

from examples.tiles import Tiles
from solver import CellPuzzle, InvalidInstance, Option, Puzzle, Rule
from solver.reading import Context, read_one


def read(kind, line):
    return read_one(line.encode(), "in.txt", Context({kind.name: kind}))


@dataclass
class Count(Puzzle):
    """Its one-line form has only the first of its fields."""

    first: int
    goal: int = 50000
    step: int = 1
    title: int = 0
    name = "count"

    @classmethod
    def parse(cls, words, options):
        return cls(*map(int, words))

    def arguments(self):
        return str(self.first)

    def start(self):
        return self.first

    def moves(self, state):
        return [("up", state + self.step)]

    def is_goal(self, state):
        return state == self.goal


@dataclass
class Cells(CellPuzzle):
    first: int
    goal: int = 50000
    step: int = 1
    title: int = 0
    name, parse, arguments = "count", classmethod(Count.parse.__func__), Count.arguments

    def start(self):
        return (self.first,)

    def rules(self):
        return [Rule("up", {0: n}, {0: n + self.step}) for n in range(9)]

    def goals(self):
        return [(self.goal,)]


@pytest.mark.parametrize(
    ("kind", "words", "lost"),
    [
        (Count, "1 7", "goal"),
        (Count, "1 7000", "goal"),
        (Count, "1 90000", "field goal"),
        (make_dataclass("Slots", [], bases=(Count,), slots=True), "1 90000", "field goal"),
        (Count, "1 50000 2", "moves"),
        (Cells, "1 90000", "goal"),
        (Cells, "1 50000 2", "rules"),
    ],
)
def test_what_is_lost_is_named(kind, words, lost):
    with pytest.raises(InvalidInstance, match=f"'count 1' loses the {lost},"):
        read(kind, f"count {words}")


@dataclass
class AsTyped(Count):
    """It keeps its words as they came, and a function that is equal only to itself."""

    add: object = field(default_factory=lambda: lambda n: n + 1)

    @classmethod
    def parse(cls, words, options):
        return cls(words[0])

    def arguments(self):
        return str(int(self.first))

    def start(self):
        return int(self.first)

    def moves(self, state):
        return [("up", self.add(state) + int(self.first))]


@pytest.mark.parametrize(
    ("kind", "words"), [(Count, "1 50000 1 77"), (Cells, "01 50000 1 77"), (AsTyped, "001")]
)
def test_what_the_rules_do_not_depend_on_may_go(kind, words):
    assert str(read(kind, f"count {words}")) == "count 1"


def test_arguments_may_be_a_bare_number():
    class Bare(Count):
        def arguments(self):
            return self.first

    assert str(read(Bare, "count 7")) == "count 7"


def test_a_lost_start_is_named():
    class Rounded(Count):
        def arguments(self):
            return str(self.first // 10 * 10)

    with pytest.raises(InvalidInstance, match="loses the start"):
        read(Rounded, "count 12")


@pytest.mark.parametrize("option", [Option("1"), Option("1", ("1", "2"))])
def test_an_option_that_parse_drops_is_named(option):
    dropping = type("Dropping", (Count,), {"options": {"step": option}})
    assert str(read(dropping, "count 1 step=1")) == "count 1"
    with pytest.raises(InvalidInstance, match="does not keep the option step"):
        read(dropping, "count 1 step=2")


def test_an_option_may_be_the_default_in_another_spelling():
    class Keeping(Count):
        options = {"step": Option("1")}  # noqa: RUF012

        @classmethod
        def parse(cls, words, options):
            return cls(int(words[0]), step=int(options["step"]))

    assert [str(read(Keeping, f"count 1 step={n}")) for n in ("01", "2")] == [
        *("count 1", "count 1 step=2")
    ]


def test_one_option_may_overrule_another():
    assert str(read(Tiles, "tiles 1,0/2,3 gap=first goal=2,1/0,3")) == "tiles 1,0/2,3 goal=2,1/0,3"
