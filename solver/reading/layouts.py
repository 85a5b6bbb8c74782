"""An instance that is laid out over a file of its own, with nothing to name its puzzle."""

from collections.abc import Iterator

from solver.errors import InvalidInstance, quote
from solver.puzzle import AnyPuzzle
from solver.puzzles import Chess, Clock, Fruitcake, Water
from solver.reading import boards, numbers, towers
from solver.reading.entries import Entry, build_checked
from solver.reading.lines import LineReader, failure
from solver.reading.page import Page, tokens


def read_page(page: Page, reader: LineReader, blanks: Iterator[int]) -> Entry:
    kind, near = None, (page.data or page.lines)[0].number
    try:
        kind = page_kind(page, reader)
        if kind is Fruitcake:
            near = towers.first_line(page, reader.goal_word)
            words = towers.read_page(page, reader.goal_word, blanks)
        elif kind is Chess:
            near = boards.first_line(page)
            words = boards.read_page(page)
        else:
            near = (numbers.rows(page) or page.lines)[0].number
            words = numbers.read_page(kind, page)
        return Entry(
            0, build_checked(kind, words, reader.options.for_puzzle(kind)), None, kind.name
        )
    except InvalidInstance as error:
        return failure(0, error, kind, near)


def page_kind(page: Page, reader: LineReader) -> type[AnyPuzzle]:
    """The puzzle that the page plainly shows, else the hinted one, else the likeliest.

    A wrong choice among the last two changes only the message, since no text is valid for both.
    """
    word = reader.goal_word
    if towers.are_plain(page, word):
        return Fruitcake
    if boards.is_plain(page):
        return Chess
    hinted = reader.hint.kind
    if hinted is Chess and not towers.are_likely(page, word):
        return Chess
    if _is_numbers(page):
        return numbers.named_kind(page) or reader.numbers_kind()
    if hinted is Fruitcake or towers.are_likely(page, word):
        return Fruitcake
    if boards.is_likely(page) and not _could_be_few_towers(page):
        return Chess
    if len(page.lines) == 3 or _could_be_few_towers(page):
        if all(len(tokens(line.text)) == 1 for line in page.lines):
            return Fruitcake
    if hinted in (Clock, Water):
        return hinted
    raise InvalidInstance(
        f"{quote((page.data or page.lines)[0].text)} starts no instance; expected a line such as "
        "water 4 5 3, three towers, or a board"
    )


def _is_numbers(page: Page) -> bool:
    if boards.is_likely(page) and not numbers.find_header(page):
        return False
    return any(
        word.lstrip("+-")[:1].isdigit()
        for line in numbers.rows(page)
        for word in tokens(line.text.replace("=", " ").replace(":", " "))
    )


def _could_be_few_towers(page: Page) -> bool:
    """`k`, `r` and `-` on three lines are likelier bad towers than a board one square wide."""
    texts = [line.text for line in page.lines]
    small = all(text == "-" or (text.isalpha() and text.islower()) for text in texts)
    return len(texts) <= 3 and (small or all(len(text) == 1 for text in texts))
