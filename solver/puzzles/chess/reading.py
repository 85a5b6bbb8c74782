"""Boards in a file: drawn, as lines of FEN, or as a list of pieces."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import takewhile

from solver.errors import InvalidInstance
from solver.puzzles.chess import fen
from solver.puzzles.chess.board import EMPTY, PIECE_NAMES, unpack_rows
from solver.reading.blocks import Row
from solver.reading.captions import is_prose
from solver.reading.entries import Draft
from solver.reading.formats import Format
from solver.reading.grids import GridReader
from solver.reading.reader import Claim
from solver.reading.rows import SIZE, Marks, Size, columns_named, is_border, numbers_above
from solver.reading.text import Line, plain, tokens

_SPACED_ROW = r"[KQRBNP.](?: [KQRBNP.])+"


class ChessReader(GridReader):
    marks = Marks("KQRBNPkqrbnp")
    own_words = rf"rule solo capture ^(?:goal|{'|'.join(PIECE_NAMES.values())})(?=s?:?$)"
    title = rf"{GridReader.title}|goal: leave one piece"

    @classmethod
    def tidy(cls, lines: list[str]) -> Sequence[str] | None:
        if len(lines) > 2 and lines[0] == f"{len(lines) - 1} {len(lines[1]) // 2 + 1}":
            lines = lines[1:]
        elif len(lines) > 8:  # It may be several boards.
            return None
        grid = "\n".join(lines)
        is_spaced = EMPTY in grid and re.fullmatch(rf"(?:{_SPACED_ROW}\n)+{_SPACED_ROW}", grid)
        return [grid.replace(" ", "").replace("\n", "/")] if is_spaced else None

    def formats(self) -> Iterable[Format]:
        has_fen = any(fen.is_fen(plain(text)) for _, text in self.page.head)
        return [self._pieces(), self._fens() if has_fen else (), self.grids()]

    def claim(self) -> Claim:
        """Certainly for notation, a box, or rows of nothing but squares with empty ones marked."""
        texts = [plain(text) for _, text in self.page.head]
        if any(fen.is_notation(text) or (is_border(text) and "+" in text) for text in texts):
            return Claim.CERTAINLY
        body = [text for text in texts if not (is_prose(text) or columns_named(text, self.marks))]
        lines = [re.sub(r"-?\d[\dx.]*+", "", text) for text in body if not numbers_above(text)]
        rows = [row for text in lines for row in self.marks.rows(text)]
        if not (squares := "".join(map("".join, rows))).strip("-"):
            return Claim.NO
        known = sum(map(self.marks.knows, squares))
        is_marked = any(len(row) > 1 and any(map(self.marks.is_blank, row)) for row in rows)
        if known == len(squares) and (is_marked or len(lines) < len(body)):
            return Claim.CERTAINLY
        # Unmarked and ragged, a few such letters are as likely a tower.
        is_even = len(set(map(len, rows))) == 1
        is_spaced = is_even and all(" " in text for text in lines) and rows[1:]
        if is_spaced and not PIECE_NAMES.keys().isdisjoint(squares):
            return Claim.POSSIBLY
        is_whole = is_even and (body == texts or known == len(squares))
        return Claim.POSSIBLY if known * 2 > len(squares) and (is_marked or is_whole) else Claim.NO

    def claims_line(self, text: str) -> bool:
        return fen.is_notation(plain(text))

    def words(self, text: str) -> list[str]:
        return fen.read_line(plain(text))

    def counts(self, words: Sequence[str]) -> Mapping[str, int]:
        return {"piece": len(re.findall("[A-Za-z]", words[0]))}

    def check_unsized(self, rows: Sequence[Row]) -> None:
        """Any rectangle is a board, so a slip in its layout would go unseen."""
        if len(rows) == 1:
            fen.check_not_folded("".join(rows[0].cells), rows[0].line)
        if cause := self._doubt(rows):
            raise InvalidInstance(f"{cause}; give the size above each board", rows[0].line)

    def _doubt(self, rows: Sequence[Row]) -> str | None:
        width, texts = len(rows[0].cells), [row.text.strip() for row in rows]
        drawing = "\n".join(texts)
        seams = rows[width :: width + 1] if len(rows) % (width + 1) == width > 3 else []
        if width == len(texts[0]) == 16 > len(rows):
            return "each line could be a row of one board, or a 4x4 board of its own"
        if "  " in drawing and "".join(drawing.split()).isalpha():
            return "spaces cannot stand for empty squares, so write . for each"
        if all(re.search(r"\S \S \S  +\S \S \S|^[\w.-]{3,} [\w.-]{3,}", text) for text in texts):
            return "this could be one row, or rows of boards side by side"
        if EMPTY in drawing and all(text[:1] == text[-1:] == "*" for text in texts):
            return "the * round this board could be a border or empty squares"
        if seams and all(self.marks.is_blank("".join(row.cells)) for row in seams):
            return "this could have an empty row, or the gap between two boards"
        # A spreadsheet saves the blank row under a title just as it saves an empty rank.
        above = "" if tokens(texts[0]) else dict(self.page.head).get(rows[0].line - 1, "")
        if above.endswith((",", ";")):
            return "this could be an empty row of the board or a gap under the title"
        return None

    def _fens(self) -> Iterator[Draft]:
        size, header = self._size()
        for draft in (draft for draft in self.each_line() if draft.line not in header):
            form = self.page.form(self.kind, draft) if size else None
            if form and size != (len(rows := unpack_rows(form.split()[1])), len(rows[0])):
                error = InvalidInstance("the header gives another size", min(header, default=0))
                draft = draft._replace(words=error)
            yield draft._replace(uses=header)

    def _pieces(self) -> Iterator[Draft]:
        if not any(fen.is_piece_list(plain(text)) for _, text in self.page.head):
            return
        size, header = self._size()
        lines = [Line(n, plain(text)) for n, text in self.page.only_instance() if n not in header]
        lines = [n for n in lines if re.search(r"[A-Z][a-z]\d", n.text) or self.claims_line(n.text)]
        if len(lines) > 1 and all(len(tokens(text)) > 1 for _, text in lines):
            cause = "these lines could be one board or several; start each board with chess"
            draft = Draft(lines[0].number, InvalidInstance(cause, lines[1].number))
        elif len(lines) > 1 or size or "=" not in lines[0].text:
            draft = Draft(lines[0].number, ["/".join(fen.place_pieces(lines, size))])
        else:
            draft = self.draft(*lines)
        yield draft._replace(uses=[*header, *dict(lines)])

    def _size(self) -> tuple[Size | None, list[int]]:
        """As the lines above some notation give it, and those that hold nothing else."""
        above = list(takewhile(lambda line: not self.claims_line(line.text), self.page.head))
        header = {number: numbers_above(plain(text)) for number, text in above}
        named = re.search(SIZE, plain(" ".join(text for _, text in above)))
        sides = tuple(map(int, named.groups())) if named else sum(header.values(), ())
        size = (sides[0], sides[-1]) if sides and sides != (1,) else None
        return size, [number for number in header if header[number]]
