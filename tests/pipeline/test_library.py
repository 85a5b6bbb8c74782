"""`pipeline.read`, `pipeline.solve` and `pipeline.report`, as a notebook or a script uses them."""

import inspect
import os
import pickle
import pkgutil
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import multiprocess
import psutil
import pytest
from jupyter_client.manager import start_new_kernel

import pipeline
import solver
from tests.pipeline.faults.support import (
    TROUBLE,
    await_trouble,
    clocks,
    count,
    is_gone,
    run_statuses,
    write_batch,
)
from tests.reference import commands
from tests.support import DATA, ROOT, wait_for


@pytest.fixture(autouse=True)
def in_the_folder(cli, monkeypatch):
    monkeypatch.chdir(cli.folder)


def start_script(cli, code):
    script = cli.write("script.py", code)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    cli.started.append(subprocess.Popen([sys.executable, script], env=cli.env, **pipes))
    return cli.started[-1]


def test_importing_the_package_imports_nothing_else(cli):
    code = "import sys; old = {*sys.modules}; import pipeline; print({*sys.modules} - old)"
    assert start_script(cli, code).communicate() == ("{'pipeline'}\n", "")


def test_no_module_can_replace_a_public_name():
    modules = {module.name for module in pkgutil.iter_modules(pipeline.__path__)}
    assert "run" in modules
    assert modules.isdisjoint(pipeline.__all__)


@pytest.mark.parametrize("name", ["solve", "report"])
def test_keywords_are_the_commands_options(name):
    options = {each.opts[0].lstrip("-").replace("-", "_") for each in commands()[name].params}
    keywords = set(inspect.signature(getattr(pipeline, name)).parameters)
    assert options ^ keywords <= {"plugin", "plugins", "progress", "format", "html"}


def test_every_sample_file_is_read():
    for path in (ROOT / "instances").glob("*/*"):
        assert {each.name for each in pipeline.read(path)} == {path.parent.name}


def test_read_takes_a_hint_and_settings(cli):
    assert pipeline.read(cli.write("a.txt", "12 1 6"), puzzle="clock") == [solver.Clock(12, 1, 6)]
    (cake,) = pipeline.read(cli.write("b.txt", "krf\nuict\nae\n"), set={"tower": "B"})
    assert str(cake) == "fruitcake krf uict ae tower=B"


def test_read_places_a_bad_instance(cli):
    write_batch(cli, *clocks(2), "water 4 5 -3")
    with pytest.raises(solver.InvalidInstance, match=r"^batch\.txt:3: .*-3") as raised:
        pipeline.read("batch.txt")
    assert raised.value.line == 3
    with pytest.raises(IsADirectoryError):
        pipeline.read(cli.folder)


def test_solve_gives_the_rows_of_just_the_sources_that_it_read(cli):
    for name, text in {
        "a": "clock 15 2 14",
        "b": "clock 9 1 2",
        "c": "water 4 5 3\nwater x",
    }.items():
        cli.write(f"in/{name}.txt", text)
    everything = pipeline.solve("in", workers=1, memory="100M", label="first")
    assert everything == cli.json("report") == pipeline.report()
    assert [row["length"] for row in everything] == [3, 1, 6, None]
    assert pipeline.solve("in", exclude="b.txt")[:2] == [everything[0], everything[2]]

    assert pipeline.report(status="invalid")[0]["source"].endswith("c.txt:2")
    chosen = pipeline.report(run="first", puzzle="clock", sort="length", limit=1)
    assert chosen == pipeline.report(run=1, max_length=1) == [everything[1]]
    assert pipeline.report(summary=True) == cli.json("report", "--summary")


@pytest.mark.parametrize(
    ("keywords", "error", "message"),
    [
        ({"worker": 2}, TypeError, "worker"),
        ({"workers": 0}, ValueError, "workers must be from 1"),
        ({"workers": "2"}, TypeError, "workers must be a whole number"),
        ({"engine": "fast"}, ValueError, "engine must be one of auto"),
        ({"timeout": float("nan")}, ValueError, "timeout: 'nan' is not a positive"),
        ({"memory": -1}, ValueError, "memory: '-1' is not a size"),
        ({"force": "no"}, TypeError, "force must be True or False"),
        ({"plugins": ["gone.py"]}, FileNotFoundError, "gone.py"),
        ({"puzzle": "go"}, ValueError, "unknown puzzle 'go'"),
        ({"db": "batch.txt"}, pipeline.StoreError, "not a database"),
    ],
)
def test_solve_refuses_a_bad_keyword(cli, keywords, error, message):
    with pytest.raises(error, match=message):
        pipeline.solve(write_batch(cli, *clocks(1)), **keywords)
    assert os.listdir() == ["batch.txt"]


@pytest.mark.parametrize("keywords", [{"sort": "age"}, {"status": ["won"]}, {"limit": -1}])
def test_report_refuses_a_bad_value(keywords):
    with pytest.raises(ValueError, match=next(iter(keywords))):
        pipeline.report(**keywords)


def test_each_call_knows_its_own_plugins_as_they_are(cli):
    plugin, batch = cli.write("mine.py", TROUBLE.read_text()), write_batch(cli, "trouble none 1")
    before = pipeline.read(batch, plugins=[plugin])
    assert pipeline.read(batch, plugins=[plugin]) == before
    assert pipeline.solve(batch, plugins=[plugin])[0]["length"] == 3

    plugin.write_text(plugin.read_text().replace("state == 3", "state == 5"))
    assert solver.solve(*pipeline.read(batch, plugins=[plugin])).length == 5
    assert pipeline.solve(batch, plugins=[plugin])[0]["length"] == 5
    assert pickle.loads(pickle.dumps(before)) == before
    with pytest.raises(solver.InvalidInstance, match="trouble"):
        pipeline.read(batch)


def test_a_plugin_keeps_to_the_timeout_in_a_thread(cli):
    write_batch(cli, *clocks(2), "trouble unreadable 1")
    with ThreadPoolExecutor() as threads:
        rows = threads.submit(pipeline.solve, "batch.txt", plugins=TROUBLE, timeout=0.3).result()
    assert [row["status"] for row in rows] == ["solved", "solved", "invalid"]


@pytest.mark.parametrize("start_method", multiprocess.get_all_start_methods())
def test_a_script_needs_no_guard_and_is_left_as_it_was(cli, start_method):
    cli.env["PIPELINE_START_METHOD"] = start_method
    cli.write("loud.py", f"print('loading')\n{TROUBLE.read_text()}")
    shutil.copy(next(DATA.glob("*0001*.db")), "old.db")
    write_batch(cli, "clock 15 2 14", "trouble none 1")
    code = """
import gc, os, signal, sys, threading, psutil, pipeline

def state():
    handlers = [*map(signal.getsignal, signal.valid_signals())]
    process = psutil.Process()
    held = process.children(), process.num_fds(), threading.enumerate()
    return handlers, dict(os.environ), sys.stdout, gc.get_freeze_count(), gc.get_threshold(), held

before = state()
rows = pipeline.solve("batch.txt", plugins=["loud.py"], workers=1)
assert pipeline.report("old.db")
print([row["length"] for row in rows], state() == before)
"""
    assert start_script(cli, code).communicate() == ("[3, 3] True\n", "")


def test_a_batch_stops_cleanly_when_its_caller_is_killed(cli):
    write_batch(cli, *clocks(5), "trouble wait 1")
    code = f"import pipeline; pipeline.solve('batch.txt', plugins={str(TROUBLE)!r}, workers=1)"
    script = start_script(cli, code)
    await_trouble(cli, "wait")
    family = psutil.Process(script.pid).children(recursive=True)
    script.send_signal(signal.SIGKILL)
    wait_for(lambda: all(map(is_gone, family)))
    assert (run_statuses(cli), count(cli, "attempts")) == (["interrupted"], 5)


def test_a_jupyter_kernel_can_interrupt_a_batch_and_go_on(cli):
    write_batch(cli, *clocks(5), "trouble wait 1")
    call = f"pipeline.solve('batch.txt', plugins=[{str(TROUBLE)!r}], workers=1, progress=True)"
    env = cli.env | {"IPYTHONDIR": str(cli.folder / "ipython")}
    kernel, client = start_new_kernel(env=env)
    try:
        client.execute(f"import pipeline; {call}", stop_on_error=False)
        await_trouble(cli, "wait")
        kernel.interrupt_kernel()
        error = wait_for(lambda: client.get_shell_msg(timeout=60)["content"].get("ename"))
        assert error == "KeyboardInterrupt"
        assert (run_statuses(cli), count(cli, "attempts")) == (["interrupted"], 5)

        cli.write("go", "")
        shown = []
        client.execute_interactive(
            f"len({call})", timeout=60, output_hook=lambda message: shown.append(message["content"])
        )
        assert {"text/plain": "6"} in [each.get("data") for each in shown]
        assert "Solving" in "".join(each.get("text", "") for each in shown)
    finally:
        client.stop_channels()
        kernel.shutdown_kernel(now=True)


def test_the_bar_that_stays_in_a_notebook_shows_the_whole_batch(cli, capsys):
    write_batch(cli, *clocks(5))
    pipeline.solve("batch.txt", progress=True)
    *_, last = (frame for frame in capsys.readouterr().err.split("\r") if "━" in frame)
    assert "Done" in last
    assert "5/5" in last
