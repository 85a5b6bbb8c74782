import re
import shlex
import sys
from pathlib import Path

import pytest

from pipeline.cli.app import application
from pipeline.errors import BadNews, CommandError
from pipeline.output.writing import write_new
from pipeline.teaching import handouts
from solver.puzzles import BUILT_IN
from solver.reading import Context, read_one
from tests.support import ROOT


@pytest.fixture
def generate(tmp_path, monkeypatch):
    """The command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return lambda line: application("generate")(
        ["generate", *shlex.split(line)], standalone_mode=False
    )


def contents(folder):
    files = sorted(Path(folder).rglob("*.txt"))
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def test_a_seed_gives_the_same_files_in_every_process(cli):
    told = cli("generate", "chess", "a", "--count", 3, "--grade", "intermediate").stderr
    seed = re.search(r"--seed (\d+)", told)[1]
    cli.env["PYTHONHASHSEED"] = "1"
    cli("generate", "chess", "b", "--count", 3, "--grade", "intermediate", "--seed", seed)
    assert list(contents(cli.folder / "a")) == ["chess-01.txt", "chess-02.txt", "chess-03.txt"]
    assert contents(cli.folder / "a") == contents(cli.folder / "b")


@pytest.mark.parametrize(("deck", "rules"), [("chess", ""), ("solo-chess", "--set rules=solo")])
def test_the_documented_commands_make_the_games_deck(generate, deck, rules):
    manual = (ROOT / "docs" / "teaching.md").read_text(encoding="utf-8")
    for line in re.findall(r"(?m)^pipeline generate (chess deck/.*)", manual):
        generate(f"{line} {rules}")
    assert len(contents("deck")) == 40
    made = [read_one(text.encode(), "", Context(BUILT_IN)) for text in contents("deck").values()]
    ours = "".join(contents(ROOT / "pipeline" / "web" / "decks" / deck).values())
    assert list(map(str, made)) == ours.splitlines()


def test_a_roster_gives_each_name_three_bare_towers_and_may_grow(generate):
    Path("roster.txt").write_bytes("# Autumn\r\nAda  Byron\r\n\r\nZoë # late\r\n".encode("cp1252"))
    generate("fruitcake class --names roster.txt --seed 1")
    first = contents("class")
    assert list(first) == ["Ada Byron/initial_state.txt", "Zoë/initial_state.txt"]
    assert all(re.fullmatch(r"([a-z]+\n){3}", text) for text in first.values())
    Path("roster.txt").write_text("Ada Byron\nZoë\nBo\n", encoding="utf-8")
    generate("fruitcake class --names roster.txt --seed 1")
    assert first.items() < contents("class").items()


@pytest.mark.parametrize(
    ("roster", "message"),
    [
        ("ada\n../bob\n", "roster.txt:2: '../bob' cannot be a folder's name"),
        ("ada\nADA\n", "roster.txt:2: 'ADA' is on line 1 too"),
        ("# nobody\n", "no names"),
    ],
)
def test_a_bad_roster_is_refused_by_line(tmp_path, roster, message):
    (tmp_path / "roster.txt").write_text(roster)
    with pytest.raises(CommandError, match=re.escape(message)):
        handouts.roster_files(tmp_path, tmp_path / "roster.txt")


def test_a_roster_may_be_saved_from_a_spreadsheet(tmp_path):
    (tmp_path / "roster.csv").write_text('Name,\n"Byron, Ada",\n,\nBo;;\n')
    files = handouts.roster_files(tmp_path, tmp_path / "roster.csv")
    assert [file.parent.name for file in files] == ["Byron, Ada", "Bo"]


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, file names are always Unicode")
def test_a_name_that_the_locale_cannot_spell_is_refused_by_line(cli):
    cli.env |= {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    roster = cli.write("roster.txt", "Ada\nZoë\n".encode())
    done = cli("generate", "clock", "class", "--names", roster, code=2)
    assert "roster.txt:2:" in done.stderr
    assert not (cli.folder / "class").exists()


def test_one_file_in_the_way_means_that_none_is_written(generate):
    Path("clock-02.txt").write_text("mine")
    with pytest.raises(CommandError, match=r"clock-02\.txt exists"):
        generate("clock . --count 3")
    assert contents(".") == {"clock-02.txt": "mine"}


def test_a_failed_write_takes_back_the_files_before_it(tmp_path):
    (tmp_path / "bob").write_text("a file where a folder must go")
    with pytest.raises(FileExistsError):
        write_new({tmp_path / "ada/a.txt": "1", tmp_path / "bob/a.txt": "2"})
    assert contents(tmp_path) == {}


@pytest.mark.parametrize(
    ("line", "error", "message"),
    [
        ("clock out --hours 2 --unique", BadNews, "no such instance"),
        ("water out --allow-unsolvable --graded", CommandError, "solvable instances only"),
        ("water out --graded --names roster.txt", CommandError, "give one of them"),
        ("clock out --pieces 3", CommandError, "clock has no option 'pieces'"),
        ("clock out --set tower=B", CommandError, "clock has no option 'tower'"),
        ("water out --min-length 5 --max-length 4", CommandError, "more than --max-length"),
        ("water out --unsolvable --min-length 5", CommandError, "--unsolvable goes with"),
        ("chess out --unsolvable --grade expert", CommandError, "solvable boards only"),
        ("chess out --size 27", CommandError, "sides of 1 to 26"),
        ("chess out --size ''", CommandError, "sides of 1 to 26"),
        ("chess out --from-set KQT", CommandError, "got 'KQT'"),
        ("fruitcake out --word r2d2", CommandError, "made of letters"),
        (f"clock out --hours {10**100}", CommandError, "100 digits"),
        (f"water out --max-capacity {10**100}", CommandError, "100 digits"),
    ],
)
def test_a_bad_request_gets_a_reason_and_writes_nothing(generate, line, error, message):
    with pytest.raises(error, match=message):
        generate(line)
    assert not Path("out").exists()
