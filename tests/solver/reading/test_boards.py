import pytest

from tests.solver.reading.support import BOARD, GRID, entries, listed, read, refusal
from tests.support import SHARED, needs_shared, read_tsv

ROWS = GRID.replace(" ", "").split()


def drawn(between, empty, left="", right="", border=""):
    rows = [left + between.join(cell.replace(".", empty) for cell in row) + right for row in ROWS]
    return border + "".join(f"{row}\n{border}" for row in rows)


GRIDS = [
    *(drawn(between, empty) for between in ("", " ", ",", ";", "\t", " | ") for empty in ".-_*"),
    *(drawn(between, "") for between in ",;\t"),
    drawn(",", ".", right=",,"),
    drawn('","', "", '"', '"'),
    drawn("', '", ".", "['", "'],"),
    drawn("][", " ", "[", "]"),
    drawn(" | ", " ", "| ", " |", "+---+---+---+---+---+\n"),
    drawn(" | ", " ", "| ", " |", "---------------------\n"),
    drawn(" │ ", " ", "│ ", " │", "├───┼───┼───┼───┼───┤\n"),
    drawn("|", "-", "|", "|"),
    drawn("|", "_", "|", "|"),
    drawn(" ", ".", "| ", " |"),
    GRID.translate(str.maketrans("NBRP", "♞♗♜♙")),
    GRID.replace(" ", "").replace("...", "…"),
    "N....\n-B-R-\nP____\n*****\n",
    "".join(f"{4 - n}  {' '.join(row)}\n" for n, row in enumerate(ROWS)) + "   a b c d e\n",
    "".join(f"{4 - n} |{'|'.join(row)}|\n" for n, row in enumerate(ROWS)).replace(".", " "),
    ",a,b,c,d,e\n4,N,,,,\n3,,B,,R,\n2,P,,,,\n1,,,,,\n",
    "N4/1B1R1/P4/5\n",
    "n4/1b1R1/P4/5 w KQkq - 0 1\n",
    '[FEN "N4/1B1R1/P4/5 b - - 0 1"]\n',
]


@pytest.mark.parametrize("grid", GRIDS)
def test_a_board_in_any_dress(grid):
    for above in ("", "4 5\n", "4x5\n", "Level 1\nSize: 4 \xd7 5\n\n", "4,5,,,\n", "4\n5\n"):
        assert read(above + grid) == BOARD
    assert read(f"Puzzle 7\n{grid}1. Easy\n", "/fruitcake/a.txt") == BOARD


@pytest.mark.parametrize(
    ("text", "board"),
    [
        ("Bc4 Nc5 Kc6", "8/8/2K5/2N5/2B5/8/8/8"),
        ("chess bc4, nc5, kc6", "8/8/2K5/2N5/2B5/8/8/8"),
        ("Level 1\n♗c4\n♘c5\n♔c6", "8/8/2K5/2N5/2B5/8/8/8"),
        ("4 5\nNa4 Bb3 Rd3 Pa2", "N4/1B1R1/P4/5"),
        ("4x5: Na4 Bb3 Rd3 a2", "N4/1B1R1/P4/5"),
        ("size=4x5\nNa4 Bb3 Rd3 Pa2", "N4/1B1R1/P4/5"),
        ("Level 3, on a 4x5 board\nPieces: Na4 Bb3 Rd3 Pa2", "N4/1B1R1/P4/5"),
        ("chess 8/8/2k5/8/2B5/8/8/8 w - - 0 1", "8/8/2K5/8/2B5/8/8/8"),
        ("R . B", "R1B"),
        ("Level 1\nchess NB5", "NB5"),
        ("Nb5", "8/8/8/1N6/8/8/8/8"),
        ("Size: 3\nRa1 Rb1", "3/3/RR1"),
        ("nb\nrk", "NB/RK"),
        ("chess N-/-B", "N1/1B"),
        ("chess 2 3\nN . .\n. B .", "N2/1B1"),
        ("# N . .\nN . . # B\n. B .", "N2/1B1"),
        ("2x2 Ra1 Rb1 rules=solo", "2/RR rules=solo"),
        ("3 1\nR\n.\nB", "R/1/B"),
        ("R\n.\nB", "R/1/B"),
        ("1 1\nK", "K"),
        ("K R\nB N", "KR/BN"),
        ("KR\nBN\nPP", "KR/BN/PP"),
        ("2\nK .\n. N", "K1/1N"),
        ("----\n-K--\n--N-\n----", "4/1K2/2N1/4"),
        ("Level 1\n----\n-K--\n--N-\n----", "4/1K2/2N1/4"),
        ("\t\t\nK\t\t\n\tN\t\n", "3/K2/1N1"),
        ("| | K |\n|---|---|\n| N | |", "1K/N1"),
        ("Chess 4x4\n....\n.K..\n..N.\n....\nHard", "4/1K2/2N1/4"),
    ],
)
def test_notation_and_odd_shapes(text, board):
    assert read(text) == f"chess {board}"


@pytest.mark.parametrize("between", ["", " ", ",", "\t", "|"])
@pytest.mark.parametrize(
    "row", ["X....", "N...?", "Nooo.", "ooooo", "N...", "N.....", "0.0.0", "E.A.I", "N4", "tour."]
)  # fmt: skip
def test_a_damaged_row_is_never_a_caption(row, between):
    grid, damaged = drawn(between, "."), between.join(row) + "\n"
    assert refusal(damaged + grid).startswith("f:1: ")
    assert refusal(grid + damaged).startswith("f:5: ")
    assert refusal("4 5\n" + grid + damaged).startswith("f:6: ")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("N . X\n. B .", "f:1: unknown piece 'X'"),
        ("N . .\n. \u041a .", "f:2: unknown piece '\u041a'"),
        ("Knight . .\n. B .\n. . R", "f:1: unknown piece"),
        ("N . .\n. B .\n. . R oops", "f:3: unknown piece 'o'"),
        ("N..\n.B.\n..R oops", "f:3: unknown piece 'o'"),
        ("N,,\n,B,\n,,rook", "f:3: unknown piece"),
        ("N . .\nsecond row\n. . R", "f:3: a second board may start here"),
        ("N . .\n. B\n. . R", "f:2: this row has 2 squares, but others have 3"),
        ("5 4\n" + GRID, "f:1: the header says 5 rows and 4 columns, but the grid has 4"),
        ("4 4\n" + GRID, "f:1: the header"),
        ("5\nN4\n1B1R1\nP4", "f:2: unknown piece '4'"),
        ("4 5\nN4/1B1R1/P4", "f:1: the header"),
        ("Easy\n----\nN...\n.B..", "f:2: '----' could be an empty row or an underline"),
        ("N   B\n  R P", "spaces cannot stand for empty squares"),
        ("N o o\no B o", "f:1: unknown piece 'o'"),
        ("N # .\n. # B", "f:1: # starts a comment"),
        ("# . .\n. . R\nN B .", "f:1: # starts a comment"),
        ("Easy,,\n,,\nN,,\n,B,", "f:2: this could be an empty row of the board or a gap"),
        (". .\n. .", "no pieces"),
        ("4/4/4/4", "no pieces"),
        ("N3/1X2/4", "unknown piece 'X'"),
        ("chess N3/4 please", "one board"),
        ("Bc4 Fc5", "unknown piece 'F' in 'Fc5'"),
        ("Bc4\nFa5", "f:2: unknown piece 'F' in 'Fa5'"),
        ("Bc4 Nc9", "'Nc9' is off the 8x8 board"),
        ("Bc4 Nc4", "'Nc4' is on a square that is taken"),
        ("Bc4 Nc5 K6", "'K6' is not a piece on a square"),
        ("Bc4 Nc5\nRa1 Rb1", "f:2: these lines could be one board or several"),
    ],
)  # fmt: skip
def test_bad_boards_are_explained(text, message):
    assert message in refusal(text)
    assert entries(text)[0].name == "chess"


def test_lines_of_fen_are_an_instance_each():
    assert listed("N1/1B w - - 0 1\nN1/1X\nR1/1K rules=solo\n") == {
        1: "chess N1/1B",
        2: None,
        3: "chess R1/1K rules=solo",
    }


@needs_shared
def test_public_files_are_read_as_their_answers_say():
    answers = read_tsv(SHARED / "known-answers" / "public-files.tsv")
    letters = {"game99.txt": "f:1: unknown piece 'l'", "grille_1.txt": "f:3: unknown piece 'C'"}
    assert len(answers) > len(letters)
    for answer in answers:
        path = SHARED / "public-files" / answer["file"]
        if answer["length"] == "invalid":
            assert refusal(path.read_bytes(), str(path)).startswith(letters[path.name])
        else:
            assert read(path.read_bytes(), str(path)) == answer["instance"]
