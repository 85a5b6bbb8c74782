from pathlib import PurePath
from unicodedata import normalize

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.results.mirroring import Mirrored, mirror

COMPOSED, DECOMPOSED = "caf\xe9", "cafe\u0301"
NAMES = [
    *("a", "A", "a.txt", "A.txt", "a.txt~2", "a.txt.txt", "line-1", "line-1.txt"),
    *("solution.txt", "Solution.txt.txt", "initial_state.txt", COMPOSED, DECOMPOSED),
]


@pytest.mark.parametrize(
    "places",
    [
        {"initial_state.txt": ".", "ann/initial_state.txt": "ann", "b/7.txt": "b/7", "c": "c"},
        {"7.txt": "7.txt", "7.fen": "7.fen", "initial_state.txt:2": "line-2"},
        {"ann.txt": "ann.txt", "ann/initial_state.txt": "ann/initial_state.txt"},
        {"j.txt:1": "j.txt/line-1", "j.txt:2": "j/line-2", "j/Line-1.txt": "j/Line-1.txt"},
        {"A.txt": "A.txt", "a.txt": "a.txt~2"},
        {"A.txt:1": "A.txt/line-1", "a.txt:1": "a.txt~2/line-1", "a.txt:2": "a.txt/line-2"},
        {f"{DECOMPOSED}.txt": f"{DECOMPOSED}.txt", f"{COMPOSED}.txt": f"{COMPOSED}.txt~2"},
        {"initial_state.txt": "initial_state.txt", "solution.txt/a.txt": "solution.txt/a"},
    ],
    ids=" ".join,
)
def test_each_source_has_its_place(places):
    labels = (label.partition(":") for label in places)
    sources = [Mirrored(f"/in/{path}", int(line or 0), 1) for path, _, line in labels]
    assert list(map(mirror(sources).get, sources)) == list(places.values())


paths = st.lists(st.sampled_from(NAMES), min_size=1, max_size=3).map(lambda n: "/" + "/".join(n))


@settings(max_examples=200)
@given(st.sets(st.builds(Mirrored, paths, st.integers(0, 1), st.integers(1, 2)), max_size=25))
def test_no_solution_is_where_another_or_its_folder_must_be(sources):
    places = mirror(sources).values()
    files = {PurePath(normalize("NFC", place).lower(), "solution.txt") for place in places}
    assert len(files) == len(sources)
    assert not files & {folder for file in files for folder in file.parents}
    assert not any(file.is_absolute() or ".." in file.parts for file in files)


@pytest.mark.parametrize("work", ["my own answer", "", "{key}and more", None])
def test_export_all_writes_nothing_if_that_would_replace_somebodys_work(cli, work):
    for name, goal in ("ann", 14), ("bo", 3):
        cli.write(f"class/{name}/initial_state.txt", f"clock 15 2 {goal}")
    cli("solve", "class")
    key, theirs = cli("export", 2, "-").stdout, cli.folder / "class/bo/solution.txt"
    if work is None:
        theirs.symlink_to("elsewhere.txt")
    else:
        theirs.write_text(work.format(key=key))
    export = "export", "--all", "class", "--by-source"
    assert "bo/solution.txt holds something else" in cli(*export, code=2).stderr
    assert not (cli.folder / "class/ann/solution.txt").exists()
    assert theirs.read_text() == work.format(key=key) if work is not None else not theirs.exists()

    cli(*export, "--force")
    assert "Wrote 2 solutions" in cli(*export).stderr
    assert theirs.read_text() == key
    for id in 2, 1:  # A file that is named is replaced.
        cli("export", id, "solution.txt")
    assert (cli.folder / "solution.txt").read_text() == cli("export", 1, "-").stdout
