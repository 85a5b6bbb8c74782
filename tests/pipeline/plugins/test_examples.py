from itertools import permutations

import pytest

from pipeline.inputs.plugins import load_rulebook
from solver import Engine, InvalidInstance, parse, solve
from solver.testing import check_puzzle
from tests.support import ROOT, SHARED, needs_shared, read_tsv

EXAMPLES = ROOT / "examples"
FILES = sorted(EXAMPLES.glob("[a-z]*.py"))
PLUGINS = [word for path in FILES for word in ("--plugin", path)]
CATALOG = load_rulebook(FILES).catalog
CORNER = "sokoban -######|-#----#|##-$$-#|#--#..#|#@----#|#######"
ENGLISH = "pegs --ooo--/--ooo--/ooooooo/ooo.ooo/ooooooo/--ooo--/--ooo--"


def verdict_of(cli, line, solution):
    instance = cli.write("instance.txt", line)
    return cli.json("verify", instance, solution, *PLUGINS, code=None)[0]["verdict"]


@pytest.mark.parametrize(
    "lines",
    [
        ["tiles 4,1,2/5,3,0", "tiles 2,1/3,0", "tiles 1,4,2/3,0,5/6,7,8 gap=first", "tiles 0/1/2"],
        ["pancakes 3 1 4 2", "pancakes 1", "pancakes 2 0 1"],
        ["pegs oo.o", "pegs o.o", "pegs ..oo. finish=centre", "pegs -oo-/oo.o/-oo-"],
        [CORNER, "sokoban #####|#$@.#|#####"],
        ["ballsort abab baba - -", "ballsort abab baba", "ballsort aaaa"],
        ["lightsout 010 111 010", "lightsout 1 0", "lightsout 012 210 levels=3"],
        ["river 3 3 2", "river 4 4 2"],
    ],
    ids=lambda lines: lines[0].split()[0],
)
def test_each_passes_the_checks_for_plugins(lines):
    check_puzzle(CATALOG[lines[0].split()[0]], lines)


def test_the_sample_levels_are_solved_and_each_export_is_marked_shortest(cli):
    cli("solve", EXAMPLES / "levels", *PLUGINS)
    rows = cli.json("report")
    assert [row["length"] for row in rows] == [11, 5, 2, 31, 6, 4, 7, 3, 16, 43]
    assert [row["engine"] == "python" for row in rows] == [True] + [False] * 9
    for row in {row["instance"].split()[0]: row for row in reversed(rows)}.values():
        solution = cli.write("solution.txt", cli("export", row["id"], "-", *PLUGINS).stdout)
        assert verdict_of(cli, row["instance"], solution) == "shortest"


def test_files_are_read_as_their_communities_write_them(cli):
    korf = "14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3"
    corridor = "sokoban #####|#@$.#|#####"
    files = {
        "a.tiles": ("3\r\n 0  1  3\r\n 4  2  5\r\n 7  8  6\r\n", ["tiles 0,1,3/4,2,5/7,8,6"]),
        "b.tiles": ("123405786\n1 2 3 _\n", ["tiles 1,2,3/4,0,5/7,8,6", "tiles 1,2/3,0"]),
        "c.tiles": ("2 3\n1 2 3\n4 0 5\n", ["tiles 1,2,3/4,0,5"]),
        "d.tiles": (f"1 {korf}\n", ["tiles 14,13,15,7/11,12,9,5/6,0,2,1/4,8,10,3"]),
        "e.pancakes": ("[2, 0, 1]\n", ["pancakes 3 1 2"]),
        "f.pegs": ("##X##\nXXOXX\n", ["pegs --o--/oo.oo"]),
        "g.xsb": ("; 1\n\n#####\n#@$.#\n#####\nTitle: One\nAuthor: A\n", [corridor]),
        "h.sok": (
            "Level 1\n  ####\n###@ #\n#.$  #\n######\n",
            ["sokoban --####|###@-#|#.$--#|######"],
        ),
    }
    for name, (text, _) in files.items():
        cli.write(f"levels/{name}", text)
    cli("solve", "levels", *PLUGINS)
    wanted = [line for _, lines in files.values() for line in lines]
    assert [row["instance"] for row in cli.json("report")] == wanted


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("tiles 1,2/2,0", "each tile from 1 up once"),
        ("tiles 9 1 2 3 4 5 6 7 8 0", "with / between them"),
        ("pancakes 1 3", "each size"),
        ("pegs ...", "with a peg"),
        ("sokoban #####|#@$$.#|#####", "as many boxes as goals"),
        ("sokoban #####|#@$.|#####", "close the level in"),
        ("river 3 3", "sheep, wolves and seats"),
    ],
)
def test_a_bad_instance_is_refused_with_the_cause(line, cause):
    with pytest.raises(InvalidInstance, match=cause):
        parse(line, CATALOG)


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("rRR", "shortest"),
        ("Solution:\nrr\nr\n", "shortest"),
        ("rlrRR", "longer"),
        ("rRRR", "illegal"),
    ],
)
def test_lurd_strings_are_marked(cli, text, verdict):
    solution = cli.write("solution.txt", text)
    assert verdict_of(cli, "sokoban #######|#@-$-.#|#######", solution) == verdict


@pytest.mark.parametrize("gap", ["last", "first"])
@pytest.mark.parametrize("layout", ["{},{},{}/{},{},{}", "{},{}/{},{}/{},{}"])
def test_the_parity_of_tiles_agrees_with_search(layout, gap):
    for board in permutations(range(6)):
        puzzle = parse(f"tiles {layout.format(*board)} gap={gap}", CATALOG)
        seen, goal = [puzzle.start()], puzzle.goals()[0]
        if board[:2] == (2, 0):
            for state in seen:
                seen += [after for _, after in puzzle.moves(state) if after not in seen]
            assert (goal in seen) == (not puzzle.why_unsolvable(board))
        assert (solve(puzzle).length is None) == bool(puzzle.why_unsolvable(board))


def test_english_peg_solitaire_is_won_depth_first():
    result = solve(parse(f"{ENGLISH} finish=centre", CATALOG))
    assert (result.length, result.engine) == (31, Engine.DFS)


def test_a_batch_with_one_goal_shares_one_table(cli):
    stacks = ["pancakes " + " ".join(stack) for stack in permutations("123456")]
    cli("solve", cli.write("stacks.txt", "\n".join(stacks)), "--engine", "table", *PLUGINS)
    rows = cli.json("report")
    assert {row["engine"] for row in rows} == {"table"}
    lengths = [row["length"] for row in rows]
    assert [lengths.count(flips) for flips in range(8)] == [1, 5, 20, 79, 199, 281, 133, 2]
    assert len({(p := parse(stack, CATALOG)).goal_key(p.start()) for stack in stacks}) == 1


@needs_shared
def test_the_hardest_boards_of_foglemans_clusters_have_his_lengths():
    rows = read_tsv(SHARED / "known-answers" / "rush-hour-clusters.tsv")
    assert rows
    for row in rows:
        line = f"rush-hour {row['length']} {row['board']} {row['states']}"
        assert solve(parse(line, CATALOG)).length == int(row["length"])
