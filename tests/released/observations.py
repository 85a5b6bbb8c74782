"""Each observation uses the product as a user's program would, and gives what it saw as JSON.

It is handed a `Cli` whose folder `set_up` has filled.
"""

import csv
import inspect
import io
import json
import re
import shutil
from contextlib import contextmanager

import httpx

import solver
import solver.testing
from tests.released.support import HERE, files_in, members, places, recorded, run, steady

PLUGINS = "--plugin plugins/rush_hour.py --plugin plugins/counter.py"
RUSH_HOUR = "rush-hour ooBoooooBoooAABooooooooooooooooooooo"
LINES = (
    "clock 15 2 14",
    "water 4 5 3",
    "water 3 6 4",
    f"water {2**70} {2**70} 3",
    "fruitcake ta r t word=tart",
    "fruitcake ta r t tower=any word=tart",
    "chess N4/1B1R1/P4/5",
    "chess RB1/2B/3 rules=solo",
)
_GENERATED = (
    "clock",
    "clock --hours 60 --min-length 5 --max-length 9",
    "water",
    "water --jugs 3 --max-capacity 20 --min-length 4",
    "water --unsolvable",
    "water --allow-unsolvable",
    "water --names roster.txt",
    "fruitcake",
    "fruitcake --min-length 6 --max-length 6",
    "fruitcake --word banana --allow-empty",
    "fruitcake --set word=pudding --set tower=any --max-length 8",
    "chess",
    "chess --pieces 5 --size 4x5 --from-set KQRRBBNNPP",
    "chess --grade intermediate --unique",
    "chess --min-length 3 --max-length 4 --set rules=solo",
    "chess --unsolvable --pieces 4",
    f"counter {PLUGINS}",
    f"counter --set rules=triple --set step=2 --min-length 4 {PLUGINS}",
    f"rush-hour {PLUGINS}",
)
_SAMPLES = {
    "chess/chessInitialSetup.txt": 2,
    "clock/fifteen-hours.txt": 37,
    "fruitcake/easy-1.txt": 52,
    "water/easy-4.txt": 80,
}
_SOLUTIONS = {
    "shortest": "fill(1)\npour(1,2)\n",
    "states": "0 0\n10 0\n3 7\n",
    "longer": "fill(2)\nempty(2)\nfill(1)\npour(1,2)\n",
    "short": "fill(1)\n",
    "illegal": "0 0\n3 7\n",
    "denial": "No solution\n",
    "empty": "",
}


def set_up(cli):
    """The release's `instances/` solved into results.db, and the plugins' into plugins.db."""
    for name, text in recorded("instances").items():
        cli.write(f"instances/{name}", text)
    shutil.copytree(HERE / "plugins", cli.folder / "plugins")
    cli.write("own/a.txt", f"{RUSH_HOUR}\n")
    cli.write("own/b.rush-hour", "..B...\n..B...\nAAB..C\n.....C\n......\n......\n")
    cli.write("own/c.count", "10\n")
    cli.write("own/d.txt", "counter 29 rules=TRIPLE step=2\n")
    cli.write("own/e.txt", "counter 4 step=5\n")
    cli.write("own/f.count", "1 2\n")
    cli("solve", "instances", "--workers", 1, "--label", "first")
    cli("solve", "own", "--workers", 1, "--db", "plugins.db", *PLUGINS.split(), code=1)


def commands(cli):
    listing = run(cli.folder, "--help")[1]
    names = re.findall(r"(?m)^  ([a-z]+)  +[A-Z]", listing)
    options = members(re.findall(r"(?<= )--?[a-z][a-z-]*", listing))
    return {"pipeline": options} | {name: _help(cli, name) for name in names}


def _help(cli, command):
    text = run(cli.folder, f"{command} --help")[1]
    found = {"arguments": re.search(r"\[OPTIONS\](.*)", text)[1].strip()}
    rows = text.partition("Arguments and options:")[2]
    for label, meaning in re.findall(r"(?m)^  (\S+(?: \S+)*)(.*(?:\n   .*)*)", rows):
        meaning = " ".join(re.sub(r"(?<=\w-)\n +", "", meaning).split())
        choices = re.search(r"One of (.*?)\.", meaning)
        words = label.replace(",", "").split()
        flags = [word for word in words if word.startswith("-")]
        for name in flags or [label]:
            found[name] = {
                "takes a value": words != flags,
                "choices": members(choices[1].split(", ") if choices else ()),
                "default": re.findall(r"\[default: (.*)\]", meaning),
                "variables": members(re.findall(r"\$(\w+)", meaning)),
            }
    return found


def results(cli):
    return _outputs(
        cli,
        "report --format json",
        "report --format json --summary",
        "report --format jsonl --puzzle water --sort -length --limit 3",
        "report --format json --status unsolvable --run first --reverse",
        "report --format json --source instances/clock --min-length 2 --max-length 3",
        "report --format csv --limit 2",
        "report --format csv --summary",
        "report --format json --db missing.db",
        "runs --format json",
        "runs --format csv",
        "check",
        "check --format json",
        "check --format csv",
        "show 9999",
        *(f"show {id}" for id in _SAMPLES.values()),
    )


def solving(cli):
    cli.write("mixed/good.txt", "water 4 5 3\nclock 15 2 14\nwater 3 6 4\n")
    cli.write("mixed/bad.txt", "water 4 5 -3\n")
    solve = "solve", "mixed", "--workers", 1, "--db", "mixed.db"
    summaries = [_lines(cli(*solve, code=1).stdout) for _ in range(2)]
    return {"summaries": summaries} | _outputs(cli, "report --format json --db mixed.db")


def solutions(cli):
    for name, text in _SOLUTIONS.items():
        cli.write(f"{name}.txt", text)
    handed_in = " ".join(f"{name}.txt" for name in _SOLUTIONS)
    found = _outputs(
        cli,
        "export --all by-id",
        "export --all by-source --by-source --puzzle chess --style steps",
        "export 9999 -",
        "clock 15 2 14",
        "water 4 5 3 --style moves",
        "water 3 6 4",
        "fruitcake instances/fruitcake/easy-1.txt -",
        "hint instances/chess/unsolvable-1.txt",
        f"verify instances/water/easy-4.txt {handed_in} --format json",
        "verify instances/water/easy-4.txt shortest.txt --format csv",
    )
    for name, id in _SAMPLES.items():
        found |= _outputs(
            cli,
            f"hint instances/{name}",
            f"export {id} - --style steps",
            f"verify instances/{name} by-id/{id}/solution.txt --format json",
        )
    return found | {name: files_in(cli.folder / name) for name in ("by-id", "by-source")}


def plugins(cli):
    found = _outputs(
        cli,
        "report --format json --db plugins.db",
        f"export --all own-solutions --db plugins.db {PLUGINS}",
        f"check --db plugins.db {PLUGINS}",
        "export 1 - --db plugins.db",
    )
    for id, name in enumerate(("a.txt", "b.rush-hour", "c.count", "d.txt"), 1):
        found |= _outputs(
            cli,
            f"export {id} - --db plugins.db {PLUGINS}",
            f"show {id} --db plugins.db {PLUGINS}",
            f"hint own/{name} {PLUGINS}",
            f"verify own/{name} own-solutions/{id}/solution.txt --format json {PLUGINS}",
        )
    return found


def generated(cli):
    cli.write("roster.txt", "first\nsecond\n")
    found = {}
    for number, request in enumerate(_GENERATED):
        count = "" if "--names" in request else "--count 3"
        code, _ = run(cli.folder, f"generate {request} made-{number} --seed 7 {count}")
        found[request] = code, files_in(cli.folder / f"made-{number}")
    return found


def _outputs(cli, *commands):
    found = {}
    for command in commands:
        code, text = run(cli.folder, command)
        if text and "--format jsonl" in command:
            output = steady(list(map(json.loads, text.splitlines())))
        elif text and "--format json" in command:
            output = steady(json.loads(text))
        elif "--format csv" in command:
            rows = csv.DictReader(io.StringIO(text))
            output = places(rows.fieldnames), steady(list(rows))
        else:
            output = _lines(text) if command.startswith(("show", "check")) else text
        found[command] = code, output
    return found


def _lines(text):
    """Of text for people, which may gain lines. Each is cut short where it gives a time."""
    lines = (re.sub(r"[\d.]+ (ns|µs|ms|s)\b.*", "", line) for line in text.splitlines())
    return members(" ".join(line.split()) for line in lines)


def web(cli):
    play = {"instance": "chess RB1/2B/3"}
    requests = [
        *("/", "/?puzzle=water&status=solved&sort=-length&page=1", "/?sort=nothing"),
        *("/results/table", "/runs", "/runs/9", "/runs/first", "/compare?a=1&b=1", "/compare"),
        *("/chess", "/api/chess/cards/1", "/api/chess/cards/40", "/api/chess/cards/0"),
        *("/instances/2", "/instances/9999", "/instances/80/steps?run=1&start=1"),
        *(f"/instances/{id}/steps" for id in _SAMPLES.values()),
        *("/instances/80/solution.txt", "/instances/80/solution.txt?style=steps"),
        *("/static/base.css", "/static/api.js", "/static/icons/hint.svg", "/static/none.js"),
        *("/static/icons", "/nowhere", "/api/chess/position"),
        ("/", {"headers": {"Host": "example.test"}}),
        ("/", {"headers": {"Origin": "http://example.test"}}),
        ("/api/chess/read", {"content": "R B .\n. . B\n. . .\n"}),
        ("/api/chess/read?name=mine.txt", {"content": "water 4 5 3"}),
        ("/api/chess/read?name=large.txt", {"content": "#" * 300_000}),
        ("/api/chess/position", {"json": play}),
        ("/api/chess/position", {"json": play | {"moves": ["Ra3xb3", "Bc2xb3"]}}),
        ("/api/chess/position", {"json": play | {"moves": ["Ra3xc2"]}}),
        ("/api/chess/advice", {"json": play}),
        ("/api/chess/advice", {"json": play | {"moves": ["Bb3xc2"]}}),
        ("/api/chess/advice", {"json": {}}),
    ]
    with _serving(cli) as client:
        found = [_answer(client, *((r, {}) if isinstance(r, str) else r)) for r in requests]
    with _serving(cli, "--db", "plugins.db", *PLUGINS.split()) as client:
        return found + [_answer(client, f"/instances/{id}/steps", {}) for id in (1, 3)]


@contextmanager
def _serving(cli, *options):
    server = cli.start("serve", "--no-browser", "--port", 0, *options)
    address = server.stdout.readline().strip()
    with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
        yield client
    server.kill()


def _answer(client, path, details):
    method = "POST" if details.keys() & {"json", "content"} else "GET"
    response = client.request(method, path, **details)
    kind = response.headers["content-type"].partition(";")[0]
    found = {"request": f"{method} {path}", "status": response.status_code, "type": kind}
    for name in ("cross-origin-resource-policy", "x-content-type-options", "cache-control"):
        found[name] = response.headers.get(name)
    if kind == "application/json":
        found["body"] = response.json()
    elif kind == "text/plain" and response.is_success:
        found["body"] = response.text
    return found


def library(cli):
    public = {name: getattr(solver, name) for name in solver.__all__}
    return {
        "names": {name: _interface(value) for name, value in public.items()},
        "check_puzzle": _signature(solver.testing.check_puzzle),
        "instances": {line: behaviour(solver.parse(line)) for line in LINES},
    }


def _interface(value):
    if not inspect.isclass(value):
        return _signature(value)
    found = {"bases": members(base.__name__ for base in value.__mro__ if _is_public(base))}
    if hasattr(value, "__members__"):
        return found | dict(value.__members__)
    if issubclass(value, tuple):
        found["fields"] = places(value._fields)
    if issubclass(value, solver.Puzzle):
        found["abstract"] = sorted(value.__abstractmethods__)
        for name in (name for name in vars(solver.Puzzle) if not name.startswith("_")):
            member = getattr(value, name)
            found[name] = _signature(member) if callable(member) else _plain(member)
    if value is not solver.IllegalMove:  # It has the constructor of ValueError, which is in C.
        found["call"] = _signature(value)
    return found


def _is_public(kind):
    return kind.__module__ == "builtins" or kind.__name__ in solver.__all__


def _plain(value):
    if inspect.isclass(value):
        return value.__name__
    if hasattr(value, "_asdict"):
        return _plain(value._asdict())
    if hasattr(value, "items"):
        return {name: _plain(member) for name, member in value.items()}
    return members(value) if isinstance(value, tuple) else value


def _signature(function):
    parameters = inspect.signature(function).parameters.values()
    return {
        "required": [each.name for each in parameters if each.default is each.empty],
        "places": places(each.name for each in parameters if each.kind < each.KEYWORD_ONLY),
        "defaults": {p.name: _plain(p.default) for p in parameters if p.default is not p.empty},
    }


def behaviour(puzzle):
    start, result = puzzle.start(), solver.solve(puzzle)
    return {
        "line": str(puzzle),
        "states": list(map(repr, solver.replay(puzzle, result.moves))) if result.moves else [],
        "moves": [move for move, _ in puzzle.moves(start)],
        "text": "".join(solver.solution_text(puzzle, result.moves)) if result.moves else None,
        "result": steady(result._asdict() | {"moves": list(result.moves)}),
        "has kernel": puzzle.kernel(start) is not None,
        "goal_key": puzzle.goal_key(),
        "fans_out": puzzle.fans_out,
    }


OBSERVATIONS = commands, results, solving, solutions, plugins, generated, web, library
