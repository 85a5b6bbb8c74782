"""Where one board of a file ends and the next begins.

Rows that follow each other make a `block`. Blank lines, captions and sizes part the blocks, and
each is a board if all of them could be. Otherwise they are one board with gaps in it.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from solver.errors import InvalidInstance
from solver.puzzles.chess import fen, grids
from solver.reading.notes import is_prose
from solver.reading.text import Line, is_rule, tokens

SIZE_LINE = (
    r"(?i)(?:(?:chess|board|size|grid|dimensions|rows)[ :=]*+)*+[(\[\"]?(\d{1,9})\"?(?: rows)?"
    r"[\s,;x]++(?:by )?(?:col(?:umn)?s[ :=]*+)?\"?(\d{1,9})(?: col(?:umn)?s)?[)\]\s,;:\"]*+"
)
NUMBER_LINE = r"(?i)((?:board )?size|rows|col(?:umn)?s)?[ :=]*+(\d{1,9}) ?[.):]?[,;\s]*+"


@dataclass
class Block:
    numbers: list[Line] = field(default_factory=list)
    """The lines above it that give a size, or a lone number."""
    beside: list[Line] = field(default_factory=list)
    """Captions and ruled lines."""
    body: list[Line] = field(default_factory=list)

    @property
    def shape(self) -> fen.Size:
        """Roughly: a ruled line may or may not be a row."""
        rows = grids.read_rows(self.body, grids.style_of([text for _, text in self.body]))
        width = grids.usual_width(rows)
        marks = set("".join(text for _, text in self.body))
        ruled = [text.strip() for _, text in self.beside if is_rule(text.strip())]
        return len(rows) + sum(len(text) == width and text[0] in marks for text in ruled), width

    def size(self) -> tuple[Line, fen.Size] | None:
        """Rows and columns, as one line gives them, or two lines of a number each."""
        pair = " ".join(text.strip() for _, text in self.numbers)
        for line in (*self.numbers, *(Line(number, pair) for number, _ in self.numbers[:1])):
            if size := re.fullmatch(SIZE_LINE, line.text.strip()):
                return Line(line.number, line.text.strip()), (int(size[1]), int(size[2]))
        return None

    def says(self, shape: fen.Size) -> bool:
        size = self.size()
        return bool(size and size[1] == shape)


def boards_in(lines: Iterable[Line]) -> list[Block]:
    """`lines` have no comments, and include the blank ones."""
    blocks = _blocks(lines)
    if len(blocks) == 1:
        return blocks
    shapes = [block.shape for block in blocks]
    joined = sum(rows for rows, _ in shapes), shapes[0][1]
    is_headed = all(block.numbers for block in blocks[1:])
    if not is_headed and (joined[0] == joined[1] or blocks[0].says(joined)):
        return [_joined(blocks)]
    is_captioned = all(block.beside for block in blocks[1:]) or all(b.beside for b in blocks[:-1])
    fewest_rows = 1 if is_headed else 2 if is_captioned else 3
    if all(rows >= fewest_rows or rows == columns > 1 for rows, columns in shapes):
        return blocks
    if min(shapes)[0] < 2 and not any(rows == columns > 2 for rows, columns in shapes):
        return [_joined(blocks)]
    raise InvalidInstance(
        "a second board may start here, or this may be a gap in the first; "
        "close the gap, or give the size above each board",
        blocks[1].body[0].number,
    )


def is_note(text: str) -> bool:
    text = text.strip()
    is_drawn = (grids.is_border(text) and "+" in text) or re.fullmatch(r"[KQRBNP]++ ?\d++", text)
    return is_prose(text) and not (is_drawn or fen.is_notation(text))


def _blocks(lines: Iterable[Line]) -> list[Block]:
    blocks, is_open = [Block()], False
    for line in lines:
        block, text = blocks[-1], line.text.strip()
        # Among a spreadsheet's rows, a lone number is the rank beside an empty one.
        is_rank = is_open and re.search("[,;\t]", line.text)
        is_number = re.fullmatch(SIZE_LINE, text) or (
            re.fullmatch(NUMBER_LINE, text) and not is_rank
        )
        if not line.text.strip(" "):
            is_open = False
        elif is_number and not grids.columns_named(text):
            if block.body:
                blocks.append(block := Block())
            block.numbers.append(line)
            is_open = False
        elif is_note(text) and not grids.columns_named(text):
            if block.body and not is_open:
                blocks.append(block := Block())
            block.beside.append(line)
            is_open = is_open and _may_be_row(text, block.body[-1].text)
        else:
            is_seam = is_open and all(map(grids.is_border, (text, block.body[-1].text)))
            if block.body and (is_seam or not is_open):
                blocks.append(block := Block())
            block.body.append(line)
            is_open = True
    if len(blocks) > 1 and not blocks[-1].body:
        last = blocks.pop()
        blocks[-1].beside += last.beside + last.numbers
    return blocks


def _may_be_row(note: str, above: str) -> bool:
    """Whether this may be a row like the one above, ruled or damaged, or a line of their box."""
    marks, width = "".join(tokens(note)), len("".join(tokens(above)))
    if is_rule(note):
        is_like = len(note) <= width + 1 if note[0] in above else len(note) == width
        return "|" in above or (is_like and note[0] in grids.MARKS)
    return len(marks) == width and grids.mostly_squares(marks)


def _joined(blocks: Sequence[Block]) -> Block:
    first, *rest = blocks
    beside = [line for block in blocks for line in block.beside]
    body = [line for block in blocks for line in block.body]
    return Block(first.numbers, beside, sorted(body + [n for b in rest for n in b.numbers]))
