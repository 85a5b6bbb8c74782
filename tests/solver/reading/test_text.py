import codecs
import tracemalloc

import pytest

from solver.puzzles import BUILT_IN
from solver.reading import Context, read_entries
from solver.reading.text import decode, numbered_lines
from tests.solver.reading.support import BOARD, GRID, TOWERS, entries, listed, read, refusal

SAMPLES = {
    "krf\nuict\nae\n": TOWERS,
    "4 5\n" + GRID: BOARD,
    GRID: BOARD,
    "water 4 5 3\n": "water 4 5 3",
    "4 5 3\n": "water 4 5 3",
}
HABITS = {
    "as it is": lambda text: text,
    "no last line end": str.rstrip,
    "upper case": str.upper,
    "lower case": str.lower,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "CRLF twice over": lambda text: text.replace("\n", "\r\r\n"),
    "line separators": lambda text: text.replace("\n", "\u2028"),
    "non-breaking spaces": lambda text: text.replace(" ", "\xa0"),
    "tabs": lambda text: text.replace(" ", "\t"),
    "wide spacing": lambda text: text.replace(" ", "   "),
    "indented": lambda text: "  " + text.replace("\n", "\n  "),
    "indented with tabs": lambda text: "\t" + text.replace("\n", "\n\t"),
    "trailing space": lambda text: text.replace("\n", " \t\n"),
    "double spaced": lambda text: "\n" + text.replace("\n", "\n\n"),
    "comments": lambda text: "# mine\n" + text.replace("\n", " # a line\n"),
    "zero-width": lambda text: text.replace("\n", "\u200b\n"),
    "fenced": lambda text: f"```text\n{text}```\n",
    "DOS end of file": lambda text: text + "\x1a",
    "underlined title": lambda text: f"My first one\n============\n{text}",
    "dashes under a title": lambda text: f"My first one\n------------\n{text}",
}
CAPTIONS = [
    "Easy", "Puzzle", "Beginner", "Level 1", "1. Easy", "59. expert", "already won", "No. 5",
    "Niveau 1 : Débutant", "Puzzle #3", "--- Level 2 ---", "*** Hard ***", "Level 3 of 10",
    "Difficulty: hard", "Author: Ann", "2026-01-05", "Week 3, exercise 2", "Solitaire Chess",
    "Tower of Fruitcake", "Water jug puzzle", "Chess puzzle 12", "Fruitcake puzzle number one",
    "Clock problem", "Initial state:", "Задача 1", "Solve in 3 moves", "Good luck!", "(tricky)",
    "// my puzzle", "Warm-up", "Card 12 - Intermediate", "CS 242 Project 2",
    "HW 3",
]  # fmt: skip


@pytest.mark.parametrize("habit", HABITS)
def test_a_habit_of_typing_changes_nothing(habit):
    for text, instance in SAMPLES.items():
        assert read(HABITS[habit](text), "/water/a.txt") == instance


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_an_encoding_changes_nothing(encoding):
    for text, instance in SAMPLES.items():
        saved = f"Premier problème\r\n{text}".replace(" ", "\xa0", 2).encode(encoding)
        assert read(saved, "/water/a.txt") == instance


@pytest.mark.parametrize("caption", CAPTIONS)
def test_a_title_or_caption_changes_nothing(caption):
    for text, instance in {**SAMPLES, GRID.replace(" ", ""): BOARD}.items():
        assert read(f"{caption}\n{text}", "/water/a.txt") == instance
        assert read(f"{text}{caption}\n", "/water/a.txt") == instance


@pytest.mark.parametrize(
    "saved",
    ["water 4\xa05 3".encode() + b" # caf\xe9\n", ("\xa0" * 4).join("453").encode("utf-16-be")],
)
def test_a_file_that_may_be_wrongly_decoded_is_refused_with_the_cure(saved):
    assert "in UTF-8" in refusal(saved, "/water/a.txt")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Jan Weiß\nMira Jurić\n", "utf-16"),
        ("Иван Петров, Мария Иванова", "cp1251"),
        ("Łukasz Żółć\nPaweł Wójcik\n", "cp1250"),
        ("José García\nZoë Müller\n", "cp1252"),
        ("\x1b[32m5 0\x1b[0m\a\n", "ascii"),
    ],
)
def test_text_is_decoded_as_it_was_saved(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_big_endian_utf16_with_its_mark():
    assert decode(codecs.BOM_UTF16_BE + "♘ .\r\n".encode("utf-16-be")) == "♘ .\n"


def test_lines_keep_their_numbers_across_blocks():
    # Three does not divide a block, so one ends at every place in the line sooner or later.
    assert list(numbered_lines("é♘\n" * 70_000))[:70_000] == [(n + 1, "é♘") for n in range(70_000)]


def test_one_foreign_byte_far_into_a_file_is_seen():
    text = "# note\n" * 50_000 + "ca\nfé\n-\nword=café"
    assert read(text.encode()) == read(text.encode("cp1252")) == "fruitcake ca fé - word=café"


@pytest.mark.parametrize("data", [b"", b"\n \n", b"# nothing\n", b"tower=B\n", codecs.BOM_UTF8])
def test_a_file_with_nothing_in_it_says_so(data):
    assert refusal(data) == "f: the file holds no instance"


@pytest.mark.parametrize(
    "data", [bytes(range(256)) * 9, b"\0" * 100_000, b"PK\3\4abc", b"{\\rtf1\nwater 4 5 3\n}"]
)
def test_a_file_that_is_not_text_says_so(data):
    assert "not a plain text file" in refusal(data)


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("water 4" + " 5" * 33_000, "64 KiB an instance"),
        ("water 4 5" + " " * 200_000 + "3", "64 KiB an instance"),
        ("x" * 1_000_000, "64 KiB an instance"),
        ("7\n" * 100_000, "64 KiB an instance"),
        (GRID * 10_000, "64 KiB an instance"),
        ("water 4 " + "9" * 101, "100 digits"),
        ("water 4 " + "9" * 5000, "100 digits"),
        ("N" + " ." * 28, "26 x 26"),
        ("N .\n" * 27, "26 x 26"),
        ("chess N26", "26 x 26"),
        ("999999999x4 Ra1 Rb1", "26 x 26"),
        (f"word={'a' * 27}\n{'a' * 27}\n-\n-", "26 letters"),
        ("clock 30000000 1 15000000", "10,000,000 moves"),
    ],
    ids=lambda value: value[:20],
)
def test_a_limit_is_named(text, limit):
    assert limit in refusal(text, "/water/a.txt")


def test_a_file_past_the_limit_is_refused():
    assert "64 MiB a file" in refusal(bytes(64 * 2**20 + 1))


def test_an_instance_at_the_limits_is_read():
    longest = "water 44" + " 5" * 32_764
    assert len(longest) == 64 * 1024
    assert read(longest + "\n") == longest
    assert read("N" + " ." * 25 + ("\n." + " ." * 25) * 25).count("/") == 25


def test_comments_do_not_count_towards_an_instance():
    assert read("#" + "x" * 300_000 + "\n" + "# note\n" * 20_000 + "krf\nuict\nae\n") == TOWERS


def test_an_endless_line_spoils_only_itself():
    text = "water 4" + " 5" * 200_000 + "\nclock 15 2 14\n"
    assert listed(text) == {1: None, 2: "clock 15 2 14"}
    assert entries(text)[0].name == "water"


def test_a_long_list_is_not_copied():
    data = b"clock 15 2 14 # a note that makes the line long\n" * 200_000
    tracemalloc.start()
    try:
        next(read_entries(data, "", Context(BUILT_IN)))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < len(data) / 3
