"""What a user asks of a batch, by command or from Python."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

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
    settings: Sequence[str] | None
    include: Sequence[str] | None
    exclude: Sequence[str] | None
    plugins: Sequence[Path] | None
    question: Question | None = None
    """What `explore` asks."""
    keep_paths: bool = False
    """Whether the tally is to list the files."""

    @classmethod
    def of(cls, options: Mapping[str, Any], **more: Any) -> Self:
        """From a command's parameters, of which those with the name of a field count."""
        return cls(**{name: options[name] for name in cls._fields if name in options} | more)

    @property
    def reuses_files(self) -> bool:
        """Whether a file that is settled and unchanged need not be parsed."""
        return not (self.force or self.question)

    def how_to_go_on(self) -> str:
        again = "the same command without --force" if self.force else "the same command again"
        return f"Finished results are saved; run {again} to go on."
