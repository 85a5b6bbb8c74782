"""Real Dask schedulers and workers, in processes of their own on 127.0.0.1."""

import json
import os
import socket
import subprocess
import sys
from contextlib import suppress

import psutil

from tests.support import wait_for

# Dask serves health checks at the dashboard's address even when it has no dashboard.
LOOPBACK_ONLY = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


class Cluster:
    def __init__(self, folder, *options, env=None):
        self.folder, self._env, self._processes = folder, env or {}, []
        folder.mkdir(exist_ok=True)
        card = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", card, *options)
        self.address = wait_for(lambda: _address_in(card))

    def add_worker(self, name, *options, env=None):
        """Returns at once. The worker joins a moment later."""
        options = ("--name", name, "--nthreads", "1", "--local-directory", self.folder, *options)
        return self._start("worker", self.address, *options, name=name, env=env)

    def await_workers(self, *names):
        logs = [self.folder / f"{name}.log" for name in names]
        wait_for(lambda: all("Registered to" in log.read_text() for log in logs))

    def close(self):
        for process in self._processes:
            with suppress(psutil.NoSuchProcess):
                for member in (process, *psutil.Process(process.pid).children(recursive=True)):
                    member.kill()
            process.wait()

    def _start(self, *arguments, name="scheduler", env=None):
        command = [sys.executable, "-m", "dask", *map(str, arguments), *LOOPBACK_ONLY]
        options = {"cwd": self.folder, "env": os.environ | self._env | (env or {})}
        with (self.folder / f"{name}.log").open("w") as log:
            process = subprocess.Popen(command, stdout=log, stderr=subprocess.STDOUT, **options)
        self._processes.append(process)
        return psutil.Process(process.pid)


def closed_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def answers(rows):
    """What must not depend on where a search ran."""
    names = ("id", "instance", "status", "length", "states", "engine")
    return [[row[name] for name in names] for row in rows]


def _address_in(card):
    with suppress(OSError, ValueError):
        return json.loads(card.read_text())["address"]
