"""Boards in a file: drawn, as lines of FEN, or as a list of pieces."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from solver.errors import InvalidInstance, quote
from solver.puzzles.chess import fen, grids
from solver.puzzles.chess.board import EMPTY, PIECE_NAMES, unpack_rows
from solver.puzzles.chess.decks import NUMBER_LINE, SIZE_LINE, Block, boards_in, is_note
from solver.puzzles.chess.drawings import Drawing
from solver.puzzles.chess.grids import MARKS, SQUARES
from solver.reading.entries import Draft
from solver.reading.reader import Claim, Reader
from solver.reading.text import Line, plain, tokens, without_comment

_SPACED_ROW = r"[KQRBNP.](?: [KQRBNP.])+"
_BLANK_CELL = r'[,;|\t][ "]*+[,;|\t]|\[ ?\]'
_PIECE = rf"\b(?:{'|'.join(PIECE_NAMES.values())})s?\b"
_GOAL = r"\b(?:goal|must|last|surviv|remain|leave|keep|end|finish|only|wins|start with|moves first)"
_RULE = (
    rf"(?i)\bsolo\b|\btwice\b|{_GOAL}.*(?:{_PIECE}|\b[a-h][1-8]\b)|{_PIECE}.*{_GOAL}"
    r"|\bpawns?\b.*\b(?:down|promot|backward|both)|\bblack(?:'s)? (?:to move|side)|\bflipped\b"
    rf"|{_PIECE} (?:on|at|to) [a-h][1-8]\b"
)
# After a label or a number, `Qa4` is a move. Elsewhere in a caption it may be one more piece.
_PLACED_PIECE = r"^(?!hint|solution|answer|\W*+\d)[^:]*\b(?-i:[KQRBNP][a-h][1-8])\b"


class ChessReader(Reader):
    may_hold_hash = False
    mentions = f"{_RULE}|{_PLACED_PIECE}"

    @staticmethod
    def tidy(lines: list[str]) -> Sequence[str] | None:
        if len(lines) > 2 and lines[0] == f"{len(lines) - 1} {len(lines[1]) // 2 + 1}":
            lines = lines[1:]
        elif len(lines) > 8:  # It may be several boards.
            return None
        grid = "\n".join(lines)
        is_spaced = EMPTY in grid and re.fullmatch(rf"(?:{_SPACED_ROW}\n)+{_SPACED_ROW}", grid)
        return [grid.replace(" ", "").replace("\n", "/")] if is_spaced else None

    def claim(self) -> Claim:
        """Certainly for notation, a box, or rows of nothing but squares with empty ones marked."""
        texts = [_clean(text) for text in self.page.raw_head.values()]
        body = [text for text in texts if not (is_note(text) or grids.columns_named(text))]
        if any(fen.is_notation(text) or (grids.is_border(text) and "+" in text) for text in body):
            return Claim.CERTAINLY
        is_sized = bool(body and re.fullmatch(SIZE_LINE, body[0].strip()))
        rows = [
            "".join(tokens(re.sub(r"-?\d++(?:[x.] ?\d++)?", "", text))) for text in body[is_sized:]
        ]
        if not (squares := "".join(rows)):
            return Claim.NO
        is_marked = any(row != "-" and not MARKS.isdisjoint(row) for row in rows)
        is_marked |= any(re.search(_BLANK_CELL, text) for text in body)
        if SQUARES.issuperset(squares) and squares.strip("-") and (is_marked or is_sized):
            return Claim.CERTAINLY
        has_piece = not PIECE_NAMES.keys().isdisjoint(squares)
        is_rectangle = len(set(map(len, rows))) == 1 and (has_piece or len(rows[0]) > 1)
        is_spaced = len(rows) > 1 and {len(text.split()) for text in body} == set(map(len, rows))
        # Unmarked and ragged, or beside a word, a few such letters are as likely a tower.
        is_whole = is_rectangle and (len(body) == len(texts) or SQUARES.issuperset(squares))
        is_likely = grids.mostly_squares(squares) and (
            is_marked or is_whole or (squares.isupper() and len(body) == len(texts))
        )
        return Claim.POSSIBLY if is_likely or (is_spaced and has_piece) else Claim.NO

    def claims_line(self, text: str) -> bool:
        return fen.is_notation(text)

    def words(self, text: str) -> list[str]:
        if goal := re.search(_RULE, " ".join(text.split()[1:200])):
            cause = f"{quote(goal[0])} cannot follow a board"
            raise InvalidInstance(f"{cause}; write options as rules=solo, and notes after #")
        return fen.read_line(plain(text))

    def counts(self, words: Sequence[str]) -> Mapping[str, int]:
        return {"piece": len(re.findall("[A-Za-z]", words[0])) if words else 0}

    def read(self) -> Iterable[Draft]:
        if sum(fen.is_fen(plain(text)) for _, text in self.page.head) > 1:
            return self._each_line()
        boards = boards_in(self._lines())
        if len(boards) == 1:
            self.page.only_instance()
        elif late := [n for n in self.page.options.lines if n > boards[0].body[0].number]:
            cause = "this option could be for one board or for all"
            raise InvalidInstance(f"{cause}; move it to the top, or split the file", late[0])
        return map(self._draft_of_board, boards, [None, *boards], [len(boards) > 1] * len(boards))

    def _each_line(self) -> Iterator[Draft]:
        for line in self.page.lines():
            try:
                if is_note(_clean(line.text)):
                    self.check_notes([line])
                else:
                    yield self.draft(line)
            except InvalidInstance as error:
                yield Draft(line.number, error)

    def _lines(self) -> Iterator[Line]:
        """Blank lines and comments part boards. A line of tabs may be a row of empty cells."""
        for number, raw in self.page.raw_lines():
            if "#" in raw:
                _check_comment(Line(number, raw), self._width)
            text = _clean(raw)
            if text.strip() or (self._is_tabbed and text.count("\t") == self._width - 1 > 0):
                yield Line(number, text)
            else:
                yield Line(number, "")

    @cached_property
    def _first_rows(self) -> list[Line]:
        lines = (Line(number, _clean(text)) for number, text in self.page.raw_head.items())
        rows = (line for line in lines if not is_note(line.text))
        return [row for row in rows if not re.fullmatch(SIZE_LINE, row.text.strip())][:8]

    @cached_property
    def _is_tabbed(self) -> bool:
        return grids.style_of([text for _, text in self._first_rows]) == "\t"

    @cached_property
    def _width(self) -> int:
        return Block(body=self._first_rows).shape[1]

    def _draft_of_board(self, board: Block, before: Block | None, in_deck: bool) -> Draft:
        first = (board.body or board.numbers or board.beside or [Line(1, "")])[0].number
        try:
            if not board.body:
                raise InvalidInstance("there is no board here")
            size = board.size() or _side(board, before, in_deck)
            draft, notes = self._board(board, size and size[1])
            if not isinstance(draft.words, InvalidInstance):
                rows = unpack_rows(draft.words[0])
                for line, said in [*filter(None, [size]), *_sizes_in(notes)]:
                    _check_size(line, said, rows)
                unsized = [Line(n, re.sub(fen.SIZE, "", text)) for n, text in notes]
                self.check_notes(unsized + _spare_numbers(board), draft.words)
        except InvalidInstance as error:
            return Draft(first, error)
        return draft

    def _board(self, board: Block, size: fen.Size | None) -> tuple[Draft, list[Line]]:
        """The board, and the lines that are left over as notes."""
        body, first = board.body, board.body[0].number
        if any(fen.is_piece_list(text.strip()) for _, text in body):
            pieces = body + [n for n in board.beside if re.search(r"\b[A-Z][a-h]\d\b", n.text)]
            notes = [line for line in board.beside if line not in pieces]
            size = size or next((said for _, said in _sizes_in(notes)), None)
            return self._listed(sorted(pieces), size), notes
        if line := next((line for line in body if fen.is_fen(line.text.strip())), None):
            return self.draft(line), sorted({*body, *board.beside} - {line})
        rows, notes = Drawing(body, board.beside).rows(size)
        return Draft(first, ["/".join(rows)]), notes

    def _listed(self, lines: Sequence[Line], size: fen.Size | None) -> Draft:
        if len(lines) == 1 and "=" in lines[0].text and not size:
            return self.draft(lines[0])
        if len(lines) > 1 and all(len(tokens(text)) > 1 for _, text in lines):
            cause = "these lines could be one board or several"
            advice = "write each board on one line, after the word chess"
            raise InvalidInstance(f"{cause}; {advice}", lines[1].number)
        return Draft(lines[0].number, ["/".join(fen.place_pieces(lines, size))])


def _clean(text: str) -> str:
    return grids.in_ascii(plain(without_comment(text))).rstrip(" ")


def _check_comment(line: Line, width: int) -> None:
    """A `#` that is drawn as a square would hide the rest of its row."""
    cells = "".join(tokens(grids.in_ascii(line.text)))
    shown, _, hidden = cells.partition("#")
    hidden = hidden.replace("#", "")
    if (shown or len(cells) == width) and EMPTY in hidden and SQUARES.issuperset(shown + hidden):
        cause = "# starts a comment, so it cannot be a square; write . for an empty one"
        raise InvalidInstance(cause, line.number)


def _side(board: Block, before: Block | None, in_deck: bool) -> tuple[Line, fen.Size] | None:
    """A lone number above a board is its side, unless it counts the boards."""
    if len(board.numbers) != 1:
        return None
    line = Line(board.numbers[0].number, board.numbers[0].text.strip())
    label, number = _number(line)
    follows = before and before.numbers and _number(before.numbers[0])[1] == number - 1
    is_count = follows or number == 1 or (in_deck and number != board.shape[1])
    return None if is_count and not label else (line, (number, number))


def _number(line: Line) -> tuple[str, int]:
    match = re.fullmatch(NUMBER_LINE, line.text.strip())
    return (match[1] or "", int(match[2])) if match else ("", -1)


def _spare_numbers(board: Block) -> list[Line]:
    """Above a board there is room for its size and for its number in the deck."""
    sizes = [line for line in board.numbers if re.fullmatch(SIZE_LINE, line.text.strip())]
    lone = [line for line in board.numbers if line not in sizes]
    return sizes[1:] + ([] if board.size() and not sizes else lone[1:])


def _sizes_in(notes: Iterable[Line]) -> Iterator[tuple[Line, fen.Size]]:
    """A title may give the size, as in `Level 3, 4x4`."""
    for line in notes:
        for size in re.finditer(fen.SIZE, line.text):
            yield line, (int(size[1]), int(size[2]))


def _check_size(line: Line, size: fen.Size, rows: Sequence[str]) -> None:
    actual = len(rows), len(rows[0])
    if actual != size and len(set(map(len, rows))) == 1:
        fix = "write rows first, then columns" if actual == size[::-1] else "mend one of them"
        raise InvalidInstance(
            f"the header {quote(line.text)} says {size[0]} rows and {size[1]} columns, "
            f"but the grid has {actual[0]} and {actual[1]}; {fix}",
            line.number,
        )
