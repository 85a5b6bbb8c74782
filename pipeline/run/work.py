"""What differs between a run of `solve` and one of `explore`: the kind of task."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence

from models.database import Connection, Store
from models.queries.runs import Conditions
from models.records import Outcome
from pipeline.inputs.files import Finder
from pipeline.run.backlog import Backlog
from pipeline.run.parcels import Listing, Parcel, Reused
from pipeline.run.request import Request
from pipeline.run.tally import Tally
from pipeline.workers.executor import Executor


class Work(ABC):
    stage: str
    """What the progress bar says while tasks are being done."""
    starts_early: bool
    """Whether tasks may begin before every file is read."""

    def __init__(
        self, request: Request, store: Store, executor: Executor, conditions: Conditions
    ) -> None:
        self.request, self.conditions = request, conditions
        self.store, self.executor = store, executor
        self.tally, self.backlog = Tally(), Backlog()

    def may_skip(self) -> bool:
        """Whether it is worth asking which files are `unchanged`."""
        return False

    def unchanged(self, listing: Listing) -> list[Reused | None]:
        """The result of each file that need not be parsed again."""
        return [None] * len(listing)

    @abstractmethod
    def take_in(self, parcel: Parcel, run_id: int) -> None:
        """Store its instances, and put in the backlog those that have no result that stands."""

    def all_read(self, finder: Finder, pulse: Callable[[], None]) -> None:  # noqa: B027
        """The last parcel has been taken in."""

    @abstractmethod
    def outcomes(self, stop: Callable[[], bool]) -> Iterator[list[Outcome]]:
        """Do the backlog's tasks, as `Executor.run` does."""

    @abstractmethod
    def record(self, connection: Connection, run_id: int, outcomes: Sequence[Outcome]) -> None:
        """Save them, within the journal's transaction."""

    @abstractmethod
    def count(self, outcomes: Sequence[Outcome]) -> None:
        """Note them for what the command will say."""
