import sys
from dataclasses import dataclass
from types import MappingProxyType

import pytest

from solver import Option, Puzzle
from solver.puzzles import BUILT_IN
from tests.solver.reading.support import TOWERS, entries, listed, read, refusal


@dataclass(frozen=True)
class WaterSort(Puzzle):
    """Two tubes, whose text says how the plugin should misbehave."""

    tubes: tuple
    lid: str

    name = "water-sort"
    extensions = (".tubes",)
    options = MappingProxyType({"lid": Option("Off")})

    @classmethod
    def parse(cls, words, options):
        if len(words) != 2:
            raise ValueError("water-sort takes two tubes")
        faults = {"raise": lambda: 1 / 0, "exit": sys.exit, "none": lambda: None}
        return faults.get(words[0], lambda: cls(tuple(words), options["lid"]))()

    def arguments(self):
        faults = {
            "unprintable": lambda: {}["key"],
            "lines": lambda: "a\nb",
            "short": lambda: "a",
            "grows": lambda: f"grows {self.tubes[1]}x",
        }
        return faults.get(self.tubes[0], lambda: " ".join(self.tubes))()

    def start(self):
        return self.tubes

    def moves(self, state):
        return ()

    def is_goal(self, state):
        return True


CATALOG = {**BUILT_IN, WaterSort.name: WaterSort}
TUBES = "water-sort aB,c Dd"


@pytest.mark.parametrize("text", [TUBES, "WATER-SORT aB,c Dd # mine", f"Level 1\n{TUBES}\n"])
def test_a_plugin_keeps_its_words_exactly(text):
    assert read(text, catalog=CATALOG) == TUBES


def test_a_plugin_takes_options_like_any_puzzle():
    assert read(f"{TUBES} lid=On", catalog=CATALOG) == f"{TUBES} lid=On"
    assert read(f"Lid: On\n{TUBES}", catalog=CATALOG) == f"{TUBES} lid=On"
    assert read(TUBES, catalog=CATALOG, options={"lid": "On", "tower": "B"}) == f"{TUBES} lid=On"


@pytest.mark.parametrize(
    "path", ["/a.tubes", "/a.water-sort", "/water_sort_3.txt", "/WaterSort/a.txt", "/watersort/a"]
)
@pytest.mark.parametrize("text", ["aB,c Dd", "# mine\naB,c\nDd\n", "My first level\naB,c Dd"])
def test_bare_contents_follow_the_path(text, path):
    assert read(text, path, catalog=CATALOG) == TUBES


def test_bare_lines_are_an_instance_each():
    assert listed("a b\nc d\ne\n", catalog=CATALOG, puzzle="water-sort") == {
        1: "water-sort a b",
        2: "water-sort c d",
        3: None,
    }


def test_plain_contents_beat_a_plugins_folder():
    assert read("krf\nuict\nae", "/water-sort/a.txt", catalog=CATALOG) == TOWERS
    assert read("water 4 5 3", "/water-sort/a.txt", catalog=CATALOG) == "water 4 5 3"
    assert (
        refusal("4 5 3", "/water-sort/a.txt", catalog=CATALOG) == "f:1: water-sort takes two tubes"
    )


@pytest.mark.parametrize(
    "fault", ["raise", "exit", "none", "unprintable", "lines", "short", "grows"]
)
def test_a_faulty_plugin_spoils_only_its_entry(fault):
    bad, good = entries(f"water-sort {fault} x\n{TUBES}", catalog=CATALOG)
    assert (bad.puzzle, bad.name, bad.error.line) == (None, "water-sort", 1)
    assert str(good.puzzle) == TUBES


@dataclass(frozen=True)
class Maze(Puzzle):
    """Rows of walls and floors. It takes any rows that hold one start."""

    rows: tuple

    name = "maze"

    @classmethod
    def parse(cls, words, options):
        if "".join(words).count("S") != 1 or "".join(words).strip("SG.#"):
            raise ValueError("a maze is made of S, G, . and #")
        return cls(tuple(words))

    def arguments(self):
        return " ".join(self.rows)

    start, moves, is_goal = WaterSort.start, WaterSort.moves, WaterSort.is_goal


MAZES = {**BUILT_IN, "maze": Maze}


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("maze G....S.#G", "G....S.#G"),
        ("maze G.S.#G # the wall hides a goal", "G.S.#G"),
        ("maze #.S.G", "#.S.G"),
        ("maze G . S # . G", "G . S # . G"),
        ("maze G.S # 12", "G.S"),
        ("maze G.S #easy", "G.S"),
        ("########\n# mine #\n########\nmaze G.S", "G.S"),
        ("# a room\n#####\n#S.G#\n#####\n", "##### #S.G# #####"),
        ("S.G\n###\n...\n", "S.G ### ..."),
    ],
)
def test_a_plugins_own_hash_marks_are_kept(text, rows):
    assert read(text, "/a.maze", catalog=MAZES) == f"maze {rows}"


@pytest.mark.parametrize("text", ["maze G.S.#X", "maze G . S # X"])
def test_a_damaged_instance_is_never_cut_short_at_a_hash(text):
    assert "a maze is made of" in refusal(text, "/a.maze", catalog=MAZES)


def test_each_line_of_a_list_keeps_its_hash_marks():
    assert listed("maze S#G\nmaze #SG\n", catalog=MAZES) == {1: "maze S#G", 2: "maze #SG"}
    assert listed("S#G\n#SG\n", "/a.maze", catalog=MAZES) == {1: "maze S#G", 2: "maze #SG"}


def test_a_row_that_starts_with_a_wall_is_never_dropped():
    assert read("Level 1\n#S.G#\n#...#\n", "/a.maze", catalog=MAZES) == "maze #S.G# #...#"
    assert listed("S.G\n#?#\n", "/a.maze", catalog=MAZES) == {1: "maze S.G", 2: None}
    found = listed("S#G\n#..#\n# v2\n#SG\n", "/a.maze", catalog=MAZES)
    assert found == {1: "maze S#G", 2: None, 4: "maze #SG"}


def test_a_board_with_two_readings_is_refused_by_its_folders_puzzle():
    class Lights(Maze):
        name = "lights"

        @classmethod
        def parse(cls, words, options):
            if len(cells := "".join(words)) not in (4, 9):
                raise ValueError("lights are a square")
            return cls((cells,))

    message = refusal("..#\n#..\n..#", "/lights/a.txt", catalog={**BUILT_IN, "lights": Lights})
    assert "'lights ..##....#'" in message


@pytest.mark.parametrize("lines", [1, 3])
def test_a_forgotten_plugin_is_named(lines):
    assert "unknown puzzle 'topspin'" in refusal("topspin 2 1 3 4 5 6\n" * lines)


@pytest.mark.parametrize(
    ("text", "cause"), [("x", "expected a whole number, got 'x'"), ("3 4", "too many words")]
)
def test_a_refusal_is_never_in_pythons_own_words(text, cause):
    class Count(Maze):
        @classmethod
        def parse(cls, words, options):
            (size,) = map(int, words)
            return cls(("S" * size,))

    assert cause in refusal(f"maze {text}", catalog={"maze": Count})
