"""A plugin whose searches go wrong in the way that they are told: `trouble hang 7`.

Each is a walk from 0 to 3, and the trouble comes at 2. The number only tells instances apart.
Whoever meets trouble first adds its process id to the file KIND.pids in the current folder.
"""

import ctypes
import os
import resource
import signal
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from solver import Puzzle

KEPT = []


def hang():
    time.sleep(600)


def freeze():
    ctypes.PyDLL(None).sleep(600)  # Holds the GIL, so no other thread of the worker runs.


def wait():
    while not Path("go").exists():
        time.sleep(0.01)


def hog():
    KEPT.append(b"x" * 150 * 2**20)
    hang()


def leak():
    KEPT.append(b"x" * 30 * 2**20)


def dawdle():
    time.sleep(0.2)


def segfault():
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.signal(signal.SIGSEGV, signal.SIG_DFL)  # Or pytest's handler would print a report.
    ctypes.string_at(0)


def stumble():
    if len(Path("stumble.pids").read_text().split()) == 1:
        segfault()


def fragile():
    if Path("break").exists():
        raise RuntimeError("broken for now")


def shout():
    raise RuntimeError("=[red]\x1b[2J|`loud`\0")


TROUBLES = {
    **{act.__name__: act for act in (hang, freeze, wait, hog, leak, dawdle)},
    **{act.__name__: act for act in (segfault, stumble, fragile, shout)},
    "exit": lambda: os._exit(7),
    "quit": sys.exit,
}
TROUBLES_IN_READING = {"unreadable": hang, "late": wait, "fatal": segfault}


def sign_in(kind):
    with open(f"{kind}.pids", "a") as file:
        print(os.getpid(), file=file)


@dataclass(frozen=True)
class Trouble(Puzzle):
    name = "trouble"
    kind: str
    number: str

    @classmethod
    def parse(cls, words, options):
        if words[0] in TROUBLES_IN_READING:
            sign_in(words[0])
            TROUBLES_IN_READING[words[0]]()
        return cls(*words)

    def arguments(self):
        return f"{self.kind} {self.number}"

    def start(self):
        return 0

    def moves(self, state):
        if state == 2 and self.kind in TROUBLES and "met" not in vars(self):
            vars(self)["met"] = True  # The path is checked against these moves afterwards.
            sign_in(self.kind)
            TROUBLES[self.kind]()
        yield "step", 3 if self.kind == "cheat" else state + 1

    def apply(self, state, move):
        return state + 1

    def is_goal(self, state):
        return state == 3
