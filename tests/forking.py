"""`python -m MODULE` in a fork of an interpreter that has imported its libraries already.

Importing them is most of the time of a short command. `pipeline` is still imported afresh, and
the command has its own process, pipes, folder and environment, and runs its exit handlers.
It is forked twice and adopted, so that it is the test's own child, to wait for or to signal.
"""

import atexit
import ctypes
import gc
import json
import os
import runpy
import socket
import subprocess
import sys
import threading
from functools import cache
from importlib import import_module
from inspect import signature
from itertools import cycle

_USUAL_LIBRARIES = (
    *("alembic.command", "alembic.config", "fastapi", "jinja2", "multiprocess.connection"),
    *("multiprocess.sharedctypes", "psutil", "psycopg", "rich.cells", "sqlalchemy.dialects.sqlite"),
    *("sqlalchemy.orm", "sqlite3", "typer", "uvicorn"),
)
_LOWER_LAYERS = ("models.database.upgrade", "solver")
_DASK = ("dask.cli", "distributed.cli.dask_scheduler", "distributed.cli.dask_worker")
_CHARTS = ("matplotlib.backends.backend_svg", "matplotlib.figure")
# These would slow every fork, so they are only for the commands that have these words.
_LIBRARIES_BY_WORD = {"dask": _DASK, "--cluster": _DASK, "--html": _CHARTS}
_OPTIONS = {"stdin", "stdout", "stderr", "encoding", "start_new_session", "preexec_fn"}
_READ_AT_START = ("PYTHON", "LANG", "LC_", "TZ", "DASK_")
_PR_SET_CHILD_SUBREAPER = 36
# A fork keeps its template's hash seed. Templates take turns, so that the seed still varies.
_TURNS = cycle(range(3))
_ONE_AT_A_TIME = threading.Lock()


def start_module(arguments, folder, env, **options):
    """A `Popen`. It starts from nothing if a fork would miss some of its settings."""
    usual = options.keys() <= _OPTIONS and _read_at_start(env) == _read_at_start(os.environ)
    kind = _Forked if usual and sys.platform == "linux" else subprocess.Popen
    return kind([sys.executable, "-m", *map(str, arguments)], cwd=folder, env=env, **options)


def _read_at_start(env):
    names = {name for name in env if name.startswith(_READ_AT_START)}
    return frozenset((name, env[name]) for name in names - {"PYTHONPATH", "PYTHONSAFEPATH"})


class _Forked(subprocess.Popen):
    def _execute_child(self, *arguments):
        given = signature(super()._execute_child).bind(*arguments).arguments
        ends = {name: given[name] for name in given if name.endswith(("read", "write"))}
        streams = ends["p2cread"], ends["c2pwrite"], ends["errwrite"]
        streams = [number if end == -1 else end for number, end in enumerate(streams)]
        request = self.args[2:], str(given["cwd"]), given["env"], given["start_new_session"]
        with _ONE_AT_A_TIME:
            template = _template_for(self.args, given["env"], given["preexec_fn"])
            ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1)
            try:
                socket.send_fds(template, [json.dumps(request).encode()], streams)
                # The command gives its id, and the template a 0 once the command is ours.
                self.pid = int(template.recv(32)) + int(template.recv(32))
            finally:
                ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 0)
        self._child_created = True
        self._close_pipe_fds(**ends)


def _template_for(words, env, preexec_fn):
    modules = tuple(name for word in words for name in _LIBRARIES_BY_WORD.get(word, ()))
    our_code = env.get("PYTHONPATH") == os.environ.get("PYTHONPATH")
    turn = next(_TURNS) if our_code and not (modules or preexec_fn) else 0
    if our_code and not modules:
        modules = _LOWER_LAYERS
    return _template(modules, preexec_fn, _read_at_start(env), turn)[1]


@cache
def _template(modules, preexec_fn, settings, turn):
    """It ends when this process does, which closes the socket."""
    near, far = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with far:
        command = [sys.executable, "-P", __file__, str(far.fileno()), *_USUAL_LIBRARIES, *modules]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen(
            command, pass_fds=[far.fileno()], preexec_fn=preexec_fn, **pipes
        ), near


def _preload(modules):
    gc.disable()
    for module in modules:
        import_module(module)
    import_module("chardet").detect("café".encode("cp1252"))  # Its first call loads the rest of it.
    gc.freeze()
    gc.enable()


def _serve(tests):
    """Returns only in a fork, with its request and its standard streams."""
    while True:
        request, streams, *_ = socket.recv_fds(tests, 2**20, 3)
        if not request:
            sys.exit()
        if not os.fork():
            if os.fork():
                os._exit(0)
            return json.loads(request), streams
        os.wait()
        for stream in streams:
            os.close(stream)
        tests.send(b"0")


def _become_command(tests):
    (sys.argv[:], folder, env, new_session), streams = _serve(tests)
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    if new_session:
        os.setsid()
    tests.send(b"%d" % os.getpid())
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(env)
    sys.path[:0] = filter(None, env.get("PYTHONPATH", "").split(os.pathsep))
    if not env.get("PYTHONSAFEPATH"):
        sys.path.insert(0, os.getcwd())  # As `-m` does.


def _leave(codes):
    """Taking the modules apart would copy all their pages, which is a third of a short command."""
    if codes:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(*codes)


if __name__ == "__main__":
    codes = []
    atexit.register(_leave, codes)  # The first to be registered is the last to run.
    _preload(sys.argv[2:])
    with socket.socket(fileno=int(sys.argv[1])) as tests:
        _become_command(tests)
    try:
        runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
        sys.exit()
    except SystemExit as ending:
        if not isinstance(ending.code, str):
            codes.append(ending.code or 0)
        raise
