"""From the files that a player names to a deck for each puzzle, with a name for each card."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import groupby
from math import inf
from operator import attrgetter
from pathlib import Path

from models.records import Source
from pipeline.errors import BadNews, CommandError
from pipeline.inputs.files import Finder
from pipeline.inputs.plugins import Rulebook
from pipeline.output.terminal import counted, nearby, printable, say
from pipeline.run.parcels import Assignment
from pipeline.run.reading import Reading
from pipeline.web import questions
from pipeline.web.cards import Card, Deck
from pipeline.web.referee import Referee
from pipeline.web.site import Site
from pipeline.workers.search_limits import warn_if_uncompiled
from solver import Limits, Status
from solver.puzzles import BUILT_IN
from solver.reading import Context

_OWN_DECKS = Path(__file__).with_name("decks")
_MOST_WARNINGS = 10
_SURVEY_SECONDS = 1.0


def game_site(finder: Finder | None, rulebook: Rulebook, context: Context, limits: Limits) -> Site:
    """The game of the context's puzzles: with the boards that are found, or else with our own."""
    assignment = Assignment(finder or _own_files(context), context.puzzle, dict(context.options))
    with closing(Reading(assignment, rulebook.files, limits.seconds or inf)) as reading:
        sources = [each for each in reading.sources() if each.puzzle in (None, *context.catalog)]
    if not sources:
        what = "board" if len(context.catalog) > 1 else f"{next(iter(context.catalog))} board"
        raise BadNews(f"{', '.join(map(nearby, assignment.finder.roots))} holds no {what}")
    good = [source for source in sources if source.instance]
    # Options may spoil a deck of our own, which is then left out.
    decks, referee = _decks(sources if finder else good or sources), Referee(rulebook, limits)
    if finder:
        decks = [
            with_hopeless_marked(deck, referee, _SURVEY_SECONDS / len(decks)) for deck in decks
        ]
    cards = [card for deck in decks for card in deck.cards]
    _warn([*filter(None, map(_error, sources))], "more bad board")
    _warn([f"{card.source} has no solution" for card in cards if card.hopeless], "more such board")
    warn_if_uncompiled()
    return Site(decks, referee, assignment.options)


def with_hopeless_marked(deck: Deck, referee: Referee, seconds: float) -> Deck:
    """A board that takes too long to settle is left for the page, which searches it when opened."""
    results = referee.survey(questions.answer, [card.instance for card in deck.cards], seconds)
    lost = {line for line, result in results.items() if result.status is Status.UNSOLVABLE}
    return Deck(deck.puzzle, [card._replace(hopeless=card.instance in lost) for card in deck.cards])


def _own_files(context: Context) -> Finder:
    names = [name for name in sorted(BUILT_IN) if name in context.catalog]
    if not (names := [name for name in names if context.puzzle in (None, name)]):
        raise CommandError(f"{context.puzzle} has no built-in deck; name a file or folder to play")
    is_solo = context.options.get("rules", "").lower() == "solo"
    folders = ["solo-chess" if is_solo and name == "chess" else name for name in names]
    return Finder([_OWN_DECKS / folder for folder in folders], BUILT_IN)


def _decks(sources: Sequence[Source]) -> list[Deck]:
    """A bad board that belongs in no other deck goes in the first."""
    piles: dict[str, list[Source]] = {str(each.puzzle): [] for each in sources if each.instance}
    if not piles:
        raise BadNews("\n".join(str(_error(source)) for source in sources[:_MOST_WARNINGS]))
    for source in sources:
        piles.get(str(source.puzzle), next(iter(piles.values()))).append(source)
    return [Deck(puzzle, _cards(pile)) for puzzle, pile in piles.items()]


def _cards(sources: Sequence[Source]) -> list[Card]:
    root = os.path.commonpath([os.path.dirname(source.path) for source in sources])
    sizes, counts = Counter(source.path for source in sources), Counter[str]()
    cards = []
    for source in sources:
        counts[source.path] += 1
        *folders, stem = Path(printable(os.path.relpath(source.path, root))).with_suffix("").parts
        # A file of several boards is like a folder of them.
        parts = [*folders, stem, *[str(counts[source.path])] * (sizes[source.path] > 1)]
        level = _title(parts.pop(0)) if len(parts) > 1 else ""
        place = printable(nearby(source.path)) + f":{source.line}" * bool(source.line)
        cards.append(Card("/".join(parts), level, source.instance, _error(source), place))
    return [card for _, run in groupby(cards, attrgetter("level")) for card in _named(list(run))]


def _named(cards: Sequence[Card]) -> Iterator[Card]:
    """Each by its level and what sets it apart there: `2-hard/lunar-07.txt` is `Hard 7`."""
    level, names = cards[0].level, [card.name for card in cards]
    shared = os.path.commonprefix(names)  # noqa: RUF071
    start = re.sub(r"[^-_ /]*$", "", shared)
    for card in cards:
        rest = re.sub(r"^0+(?=[0-9]+$)", "", card.name.removeprefix(start))
        series = _title(start.rpartition("/")[2].strip("-_ ")) or "Card"
        yield card._replace(name=f"{level or series * rest.isdecimal()} {rest}".strip())


def _title(folder: str) -> str:
    """Without the number that puts it in order.

    >>> _title("4-expert"), _title("4")
    ('Expert', '4')
    """
    title = re.sub(r"^[0-9]+[-_. ]+(?=.)", "", folder)
    return title[:1].upper() + title[1:]


def _error(source: Source) -> str | None:
    return source.message and printable(nearby(source.message))


def _warn(warnings: list[str], more_of_them: str) -> None:
    for warning in warnings[:_MOST_WARNINGS]:
        say(f"warning: {warning}")
    if (more := len(warnings) - _MOST_WARNINGS) > 0:
        say(f"warning: and {counted(more, more_of_them)}")
