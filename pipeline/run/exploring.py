"""The work of `explore`. Its sources go only on its run's record, and so not into `report`.

An instance's size is not known until it has been explored. So many instances first get a core each,
and that core's share of the memory. Those that prove to be big are put off, and then get all the
cores and all the memory in turn.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from models.database import Connection
from models.queries.explorations import StoredExploration, find_explorations, record_explorations
from models.queries.instances import identify
from models.queries.runs import Conditions, list_runs
from models.queries.source_rows import record_readings
from models.records import Outcome, Source
from pipeline.inputs.plugin_hash import is_current
from pipeline.run.batch import Batch
from pipeline.run.parcels import Parcel
from pipeline.workers.executor import Executor, Task
from pipeline.workers.explorer import TOO_BIG
from solver import Status

_TRIAL_SECONDS = 1
_EXAMPLES = "farthest", "farthest_instances", "drawings"


class Exploring(Batch):
    stage = "Exploring"

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        assert self.request.question
        self._question = self.request.question
        self._sources: list[Source] = []
        self._ids: dict[str, int] = {}
        self._outcomes: dict[int, Outcome] = {}

    def results(self) -> Iterator[tuple[Source, Outcome | None]]:
        """In reading order. A source that could not be read has no outcome."""
        for source in self._sources:
            yield source, self._outcomes[self._ids[source.instance]] if source.instance else None

    def take_in(self, parcel: Parcel) -> None:
        ids, standing = self.store.write(self._store, parcel)
        new = {id: text for text, id in ids.items() if text not in self._ids}
        self._sources += map(Source._make, parcel.sources)
        self._ids.update(ids)
        for id, stored in standing.items():
            self._outcomes[id] = _with_examples(stored.outcome, self._question.examples)
        self.tally.reused += len(standing.keys() & new.keys())
        self.backlog.add([(id, text, None) for id, text in new.items() if id not in standing])

    def _store(
        self, connection: Connection, parcel: Parcel
    ) -> tuple[dict[str, int], dict[int, StoredExploration]]:
        ids, fresh = identify(connection, parcel.sources)
        known = {id: text for text, id in ids.items() if id not in fresh}
        standing = {} if self.request.force else self._standing(connection, known)
        reused = {id: stored.run_id for id, stored in standing.items()}
        record_readings(connection, self.tally.run_id, parcel.sources, ids, reused)
        return ids, standing

    def _standing(
        self, connection: Connection, texts: dict[int, str]
    ) -> dict[int, StoredExploration]:
        """The stored results of these instances that answer today's question."""
        runs = {run.id: run.conditions for run in list_runs(connection)}
        standing = {}
        for stored in find_explorations(connection, list(texts), self._question.origin):
            outcome, id = stored.outcome, stored.outcome.instance_id
            hashes, name = self.executor.job.plugin_hashes, texts[id].partition(" ")[0]
            has_same_rules = is_current(hashes, name, outcome.plugin_hash)
            if has_same_rules and self._stands(stored, runs[stored.run_id]):
                standing[id] = stored
        return standing

    def _stands(self, stored: StoredExploration, its_run: Conditions) -> bool:
        if space := stored.outcome.space:
            there_are = space.layers[-1] if space.layers else 0
            return stored.question.examples >= min(self._question.examples, there_are)
        is_same = stored.question == self._question
        return is_same and self.conditions.would_repeat(stored.outcome.status, its_run)

    def outcomes(self) -> Iterator[list[Outcome]]:
        tasks = list(iter(self.backlog.tasks().__next__, None))
        for some in explore_all(self.executor, tasks, self.interruption.asked):
            self._outcomes.update((outcome.instance_id, outcome) for outcome in some)
            yield some

    def record(self, connection: Connection, run_id: int, outcomes: Sequence[Outcome]) -> None:
        record_explorations(connection, run_id, outcomes, question=self._question)


def explore_all(
    executor: Executor, tasks: Sequence[Task], stop: Callable[[], bool]
) -> Iterator[list[Outcome]]:
    """As `Executor.run`."""
    job, threads = executor.job, executor.most_threads()
    if threads > 1 and len(tasks) > 1:
        # With the user's own limit, more cores would bring no more memory.
        put_off = {TOO_BIG} if job.limits.memory else {TOO_BIG, Status.OUT_OF_MEMORY}
        big = set()
        executor.assign(job._replace(trial_seconds=_TRIAL_SECONDS))
        for outcomes in executor.run(tasks, stop):
            big |= {outcome.instance_id for outcome in outcomes if outcome.status in put_off}
            yield [outcome for outcome in outcomes if outcome.status not in put_off]
        tasks = [task for task in tasks if task[0] in big]
    executor.assign(job._replace(threads=threads))
    yield from executor.run(tasks, stop)


def _with_examples(outcome: Outcome, count: int) -> Outcome:
    """Fewer examples are always the first of more."""
    if not (space := outcome.space):
        return outcome
    lists = {name: getattr(space, name)[:count] for name in _EXAMPLES}
    return outcome._replace(space=space._replace(**lists))
