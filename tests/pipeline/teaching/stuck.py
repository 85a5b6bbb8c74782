"""A plugin that blocks as it is told, and where: `stuck sleep aside`.

It is a walk from 0 to 2. A step `aside` leads to a state that only a search visits, and `back` is
a move that only a student makes. A process that blocks adds its id to the file `pids`.
"""

import ctypes
import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass

from solver import Puzzle


def sign_in(pid):
    with open("pids", "a") as file:
        print(pid, file=file)


def swallow():
    while True:
        with suppress(BaseException):
            while True:
                pass


def run_a_program():
    program = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
    sign_in(program.pid)
    program.wait()


WAYS = {
    "sleep": lambda: time.sleep(600),
    "swallow": swallow,
    "freeze": lambda: ctypes.PyDLL(None).sleep(600),  # Holds the GIL.
    "program": run_a_program,
    "exit": lambda: os._exit(7),
}


@dataclass(frozen=True)
class Stuck(Puzzle):
    name = "stuck"
    way: str
    place: str

    def reach(self, place):
        if place == self.place:
            sign_in(os.getpid())
            WAYS[self.way]()

    @classmethod
    def parse(cls, words, options):
        print("chatter")
        (puzzle := cls(*words)).reach("parse")
        return puzzle

    def arguments(self):
        return f"{self.way} {self.place}"

    def start(self):
        return 0

    def moves(self, state):
        self.reach(state)
        return {0: [("aside", "aside"), ("on", 1)], 1: [("on", 2)], 2: [("back", "back")]}.get(
            state, []
        )

    def is_goal(self, state):
        self.reach(state)
        return state == 2
