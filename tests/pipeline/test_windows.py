"""What Windows does differently, simulated."""

import os
import re
import runpy
import subprocess
import sys
import time
from pathlib import PurePath, PureWindowsPath
from types import SimpleNamespace
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st
from multiprocess import Pipe
from multiprocess.connection import wait

from pipeline.output import filenames
from pipeline.results.mirroring import Mirrored, mirror
from pipeline.teaching.roster import read_roster
from pipeline.workers import child
from solver.search import timing


@pytest.mark.parametrize(
    ("words", "read"),
    [
        ("in --include *.csv", ["inside.csv"]),
        ("in --exclude *.txt --include=*", ["inside.csv"]),
        ("--force *.csv", ["a.csv", "b.csv"]),
        ("~/i?/*.txt", ["inside.txt"]),
        ("[a].txt", ["[a].txt"]),
    ],
)
def test_wildcards_are_expanded_in_paths_and_not_in_options(words, read, cli, monkeypatch):
    for name in ("a.csv", "b.csv", "a.txt", "[a].txt", "in/inside.csv", "in/inside.txt"):
        cli.write(name, "water 4 5 3")
    monkeypatch.setenv("HOME", str(cli.folder))
    cli.env["HOME"] = str(cli.folder)
    monkeypatch.setattr("pipeline.cli.app._SHELL_EXPANDS", False)
    monkeypatch.setattr("typer.core.os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    cli("solve", "-j1", *words.split())
    rows = cli.json("report")
    assert [PurePath(row["source"]).name for row in rows] == read


INTO_A_CLOSED_PIPE = """
import errno, io, os, sys
from pipeline.cli import main

class Pipe(io.FileIO):
    def write(self, data):
        try:
            return super().write(data)
        except BrokenPipeError:
            pass
        raise OSError(errno.EINVAL, "Invalid argument")

reader, writer = os.pipe()
os.close(reader)
sys.stdout = io.TextIOWrapper(io.BufferedWriter(Pipe(writer, "w")))
main()
"""


@pytest.mark.parametrize(
    ("command", "code"),
    [("clock 15 2 14", 0), ("water 1 9001 9000 --style steps", 0), ("verify a.txt a.txt", 1)],
)
def test_a_closed_pipe_ends_a_command_quietly_with_its_verdict(command, code, cli):
    cli.write("a.txt", "water 4 5 3")
    done = subprocess.run(
        [sys.executable, "-c", INTO_A_CLOSED_PIPE, *command.split()],
        cwd=cli.folder,
        capture_output=True,
    )
    assert (done.returncode, done.stderr) == (code, b"")


def test_a_clock_that_moves_in_ticks_is_not_used_to_time_searches(monkeypatch):
    fine = time.process_time
    assert runpy.run_path(timing.__file__)["cpu_time"] is fine
    monkeypatch.setattr(time, "process_time", lambda: fine() // 0.015625 * 0.015625)
    assert runpy.run_path(timing.__file__)["cpu_time"] is time.perf_counter


@pytest.mark.parametrize(
    "places",
    [
        {r"C:\in\a.txt": "a", r"c:\in\b\initial_state.txt": "b"},
        {r"C:\a.txt": "C/a", r"D:\a.txt": "D/a", r"\\host\share\a.txt": "host/share/a"},
        {r"C:\in\a.txt": "C/in/a", "/in/a.txt": "in/a"},
        {"/in/con.txt": "con_", "/in/aux/12:30.txt": "aux_/12_30", r"/in/..\a.txt": ".._a"},
        {"/in/a..txt": "a..txt", "/in/a_.txt": "a_.txt", "/in/a.txt": "a"},
    ],
)
def test_sources_of_any_drive_and_name_are_mirrored(places, monkeypatch):
    monkeypatch.setattr(filenames, "ON_WINDOWS", True)
    sources = [Mirrored(path, 0, 1) for path in places]
    assert list(map(mirror(sources).get, sources)) == list(places.values())


names = st.sampled_from(["con", "CON_", "nul.txt", "a", "a.", "a ", "a_", "a?", "a..txt"])
paths = st.lists(names, min_size=1, max_size=2).map(lambda parts: "/" + "/".join(parts))


@given(st.sets(st.builds(Mirrored, paths, st.integers(0, 1), st.just(1)), max_size=20))
def test_each_mirrored_folder_is_legal_and_its_own(sources):
    with patch.object(filenames, "ON_WINDOWS", True):
        places = set(map(PureWindowsPath, mirror(sources).values()))
    assert len(places) == len(sources)
    for name in (name for place in places for name in place.parts):
        assert not re.fullmatch(r"(?i)(con|nul)(\..*)?|.*[?. ]", name)


def test_a_student_with_the_name_of_a_device_gets_a_folder(monkeypatch):
    names = ["Con", "nul.x", "LPT¹", "Con . Ho", "Con Ho", "Al Jr", "Al Jr."]
    assert read_roster("\n".join(names)).names == names
    monkeypatch.setattr(filenames, "ON_WINDOWS", True)
    folders = ["Con_", "nul_.x", "LPT¹_", "Con_ . Ho", "Con Ho", "Al Jr", "Al Jr_"]
    assert read_roster("\n".join(names)).names == folders


def test_any_number_of_pipes_is_waited_on_within_the_limit_of_63(monkeypatch):
    def limited_wait(pipes, seconds):
        assert len(pipes) <= 63
        ready.extend(wait(pipes, seconds))
        return ready

    monkeypatch.setattr(child, "wait", limited_wait)
    ready = []
    near_ends, far_ends = zip(*(Pipe() for _ in range(130)), strict=True)
    children = [SimpleNamespace(pipe=pipe) for pipe in near_ends]
    child.wait_for_any(children, 0.01)
    assert not ready
    far_ends[-1].send("done")
    child.wait_for_any(children, 60)
    assert ready == [near_ends[-1]]
