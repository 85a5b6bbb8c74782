"""Finding the moves and states in a line, however many it holds and whatever stands round them."""

import re
from typing import Any

from solver.marking.containers import list_elements
from solver.marking.notation import Notation
from solver.marking.script import Cut
from solver.marking.wording import is_decoration

_ARROW = re.compile(r"(?<!-)-++>|=>|\N{RIGHTWARDS ARROW}")
_NOTHING = Cut([])


def cut_line(notation: Notation[Any], text: str, numbered: bool) -> Cut:
    """`numbered` says that the line began with a label such as `Step 3:`."""
    text = notation.clean(text)
    if notation.resembles_state(text) or notation.is_move(text):
        return Cut([text])
    if is_decoration(text) or notation.is_frame(text):
        return _NOTHING
    text = re.sub(r"\s#\s.*", "", text)
    cuts, end = [], 0
    for move in notation.move_pattern.finditer(text):
        cuts += [*_states(notation, text[end : move.start()], numbered), Cut([move[0]])]
        end = move.end()
    cuts += _states(notation, text[end:], numbered)
    return Cut([part for cut in cuts for part in cut.parts], any(cut.worded for cut in cuts))


def _states(notation: Notation[Any], text: str, numbered: bool) -> list[Cut]:
    """What stands between two moves, without the punctuation and numbering that joins them."""
    pieces = [piece.strip(" \t:=") for piece in _ARROW.split(text) if any(map(str.isalnum, piece))]
    return [
        _state(notation, piece, numbered)
        for piece in pieces
        if not re.fullmatch(r"(?i)[,;\s]*+(?:\d++\.|then|and|move)", piece) or piece == text
    ]


def _state(notation: Notation[Any], text: str, numbered: bool) -> Cut:
    if notation.resembles_state(text):
        return Cut([text])
    if _is_path(notation, listed := list_elements(text)):
        return Cut(listed, worded=listed == _arguments(notation))
    # Without brackets, or after words, a few numbers may be anything.
    bare = re.sub(r"^[^\W\d][^:]*+:\s*+", "", text)
    side_by_side = re.split(r"(?<=[)\]])[,;\s]++" if bare[:1] in "([" else r"[,;\s]++", bare)
    for listed in (list_elements(bare), side_by_side if bare == text else []):
        if len(listed) > 1 and _is_path(notation, listed):
            return Cut(listed, worded=True)
    return notation.state_in(text, numbered)


def _is_path(notation: Notation[Any], texts: list[str]) -> bool:
    are_whole = (notation.resembles_state(t) and not notation.is_only_a_row(t) for t in texts)
    return bool(texts) and all(are_whole)


def _arguments(notation: Notation[Any]) -> list[str]:
    """A program may echo these, and then they are no path."""
    return str(notation.puzzle).split()[1:]
