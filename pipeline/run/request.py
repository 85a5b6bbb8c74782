"""What a user asks of a batch, by command or from Python."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from models.records import Question
from solver import Engine


class Request(NamedTuple):
    """The options of `pipeline solve`, which `explore` shares."""

    paths: Sequence[Path]
    db: str
    workers: int | None
    engine: Engine
    timeout: float | None
    memory: int | None
    force: bool
    label: str | None
    cluster: str | None
    cluster_wait: int
    puzzle: str | None
    settings: Sequence[str]
    include: Sequence[str]
    exclude: Sequence[str]
    plugins: Sequence[Path]
    question: Question | None = None
    """What `explore` asks."""
    keep_paths: bool = False
    """Whether the tally is to list the files."""

    @classmethod
    def of(cls, arguments: Mapping[str, Any], **more: Any) -> "Request":
        """From a command's arguments, among which a list that was not given is None."""
        given = {name: arguments[name] for name in cls._fields if name in arguments}
        for name in "settings", "include", "exclude", "plugins":
            given[name] = given[name] or ()
        return cls(**given, **more)

    def how_to_go_on(self) -> str:
        again = "the same command without --force" if self.force else "the same command again"
        return f"Finished results are saved; run {again} to go on."
