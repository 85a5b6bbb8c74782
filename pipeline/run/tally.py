"""What a run has found so far, counted by source, as a report would."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from models.records import SETTLED
from pipeline.workers.executor import Setup

EXAMPLES_A_STATUS = 10


@dataclass
class Tally:
    run_id: int = 0
    interrupted: bool = False
    statuses: Counter[str] = field(default_factory=Counter)
    examples: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """For each status that is bad news, the first few sources with their causes."""
    sources: int = 0
    files: int = 0
    paths: set[str] = field(default_factory=set)
    """Those files as the store spells them, for a caller who wants them kept."""
    skipped_files: int = 0
    retired_files: int = 0
    searched: int = 0
    """Instances attempted in this run."""
    engines: Counter[str | None] = field(default_factory=Counter)
    """How many of those each engine took."""
    objections: Counter[tuple[str, str]] = field(default_factory=Counter)
    """By puzzle and cause, the instances that the engine asked for does not suit."""
    reused: int = 0
    """Sources whose result comes from an earlier run."""
    from_another_solver: int = 0
    setup: Setup = field(default_factory=Setup)
    first_solved: int | None = None

    def wants_example(self, status: str) -> bool:
        return status not in SETTLED and len(self.examples[status]) < EXAMPLES_A_STATUS

    @property
    def all_settled(self) -> bool:
        return sum(self.statuses[status] for status in SETTLED) == self.sources
