"""What every command that searches has in common: its limits, and the state of the kernels."""

from pipeline.output.terminal import say
from pipeline.workers import machine
from solver import Engine, Limits, kernels

DEFAULT_TIMEOUT = 60.0


def search_limits(
    timeout: float = DEFAULT_TIMEOUT, memory: int | None = None, workers: int = 1
) -> Limits:
    return Limits(timeout, memory or machine.memory_share(workers))


def warn_if_uncompiled(engine: Engine = Engine.AUTO) -> None:
    if engine is not Engine.PYTHON and (problem := kernels.problem()):
        say(f"warning: searching in plain Python, which is much slower: {problem}")
