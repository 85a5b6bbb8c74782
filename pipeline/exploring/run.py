"""One run of `explore`: read the sources, keep the stored results that stand, explore the rest."""

from collections.abc import Iterator, Sequence
from functools import partial

from models.database import Connection, Store
from models.errors import StoreBusy
from models.paths import stored_path
from models.queries.explorations import StoredExploration, find_explorations, record_explorations
from models.queries.instances import identify
from models.queries.runs import Conditions, list_runs
from models.records import Outcome, Question, Source, source_label, storable
from pipeline.batch.journal import Journal
from pipeline.exploring.scheduling import explore_all
from pipeline.files import Finder
from pipeline.interruption import Interrupted, Interruption
from pipeline.plugin_hash import is_current
from pipeline.progress import ProgressBar
from pipeline.workers.executor import Executor, Task
from solver.reading import Context

_INSTANCES_A_WRITE = 4000
_EXAMPLES = "farthest", "farthest_instances", "drawings"


class ExplorationRun:
    """Call `run`, then read `results`."""

    def __init__(
        self, store: Store, executor: Executor, question: Question, conditions: Conditions
    ) -> None:
        self.tried = self.reused = 0
        """How many instances have their result from this run, and from an earlier one."""
        self._store, self._executor = store, executor
        self._question, self._conditions = question, conditions
        self._journal = Journal(store, conditions, partial(record_explorations, question=question))
        self._interruption, self._bar = Interruption(), ProgressBar()
        self._sources: list[Source] = []
        self._ids: dict[str, int] = {}
        self._outcomes: dict[int, Outcome] = {}

    def run(self, finder: Finder, context: Context, *, force: bool) -> None:
        """Raises Interrupted, once what has finished is saved."""
        self._store.keep_waiting = self._interruption.can_wait
        finder.leave_alone(self._store.files())
        try:
            with self._interruption, self._journal, self._bar:
                with self._interruption.with_nothing_to_lose():
                    self._read(finder, context)
                    self._identify(force)
                tasks = [(id, text) for text, id in self._ids.items() if id not in self._outcomes]
                if tasks:
                    self._explore(tasks)
        except StoreBusy:
            self._interruption.check()
            raise

    @property
    def unsaved(self) -> int:
        return self._journal.unsaved

    def results(self) -> Iterator[tuple[Source, Outcome | None]]:
        """In reading order. A source that could not be read has no outcome."""
        for source in self._sources:
            yield source, self._outcomes[self._ids[source.instance]] if source.instance else None

    def _read(self, finder: Finder, context: Context) -> None:
        for file in finder:
            path = stored_path(file.path)
            for line, puzzle, error, name in file.load().entries(context):
                instance = None if error else str(puzzle)
                message = storable(error.located(path)) if error else None
                self._sources.append(Source(path, line, name, instance, message=message))
                self._pulse("Reading", len(self._sources))

    def _identify(self, force: bool) -> None:
        """Sources are not stored, since each would be a row of `report`."""
        for at in range(0, len(self._sources), _INSTANCES_A_WRITE):
            origins: dict[str, str] = {}
            for source in self._sources[at : at + _INSTANCES_A_WRITE]:
                if source.instance and source.instance not in self._ids:
                    origins.setdefault(source.instance, source_label(source.path, source.line))
            ids, fresh = self._store.write(identify, origins)
            self._ids.update((text, ids[text]) for text in origins)
            if not force:
                known = {id: text for text, id in ids.items() if id not in fresh}
                standing = self._store.read(self._standing, known)
                self._outcomes.update(standing)
                self.reused += len(standing)
            self._pulse("Reading", len(self._sources))

    def _standing(self, connection: Connection, texts: dict[int, str]) -> dict[int, Outcome]:
        """The stored results of these instances that answer today's question."""
        runs = {run.id: run.conditions for run in list_runs(connection)}
        standing = {}
        for stored in find_explorations(connection, list(texts), self._question.origin):
            outcome, id = stored.outcome, stored.outcome.instance_id
            hashes, name = self._executor.job.plugin_hashes, texts[id].partition(" ")[0]
            has_same_rules = is_current(hashes, name, outcome.plugin_hash)
            if has_same_rules and self._stands(stored, runs[stored.run_id]):
                standing[id] = _with_examples(outcome, self._question.examples)
        return standing

    def _stands(self, stored: StoredExploration, its_run: Conditions) -> bool:
        if space := stored.outcome.space:
            there_are = space.layers[-1] if space.layers else 0
            return stored.question.examples >= min(self._question.examples, there_are)
        is_same = stored.question == self._question
        return is_same and self._conditions.would_repeat(stored.outcome.status, its_run)

    def _explore(self, tasks: Sequence[Task]) -> None:
        pulse = partial(self._pulse, "Setting up")
        for outcomes in explore_all(self._executor, tasks, self._interruption.asked, pulse):
            self._journal.add(outcomes)
            self._outcomes.update((outcome.instance_id, outcome) for outcome in outcomes)
            self.tried += len(outcomes)
            self._show_progress(len(tasks))
        if self.tried < len(tasks):
            raise Interrupted

    def _show_progress(self, total: int) -> None:
        at = self._executor.progress()
        detail = f"layer {at.depth:,}, {at.states:,} states" if at and at.states else ""
        self._bar.show("Exploring", self.tried, total if total > 1 else None, detail)

    def _pulse(self, stage: str, done: int = 0) -> None:
        self._interruption.check()
        self._journal.add()
        self._bar.show(stage, done)


def _with_examples(outcome: Outcome, count: int) -> Outcome:
    """Fewer examples are always the first of more."""
    if not (space := outcome.space):
        return outcome
    lists = {name: getattr(space, name)[:count] for name in _EXAMPLES}
    return outcome._replace(space=space._replace(**lists))
