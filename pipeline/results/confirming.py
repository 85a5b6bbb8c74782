"""`check --search`: choosing stored answers, and setting each beside a second search."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from hashlib import blake2b
from itertools import zip_longest
from typing import NamedTuple

from models.database import Connection, Store
from models.errors import StoreError
from models.queries.audit import StoredAnswer, settled_by_id, settled_results
from models.queries.exploration_audit import farthest_by_id, farthest_results
from models.records import SETTLED, Outcome, unpack_moves
from pipeline.inputs.plugins import Rulebook
from pipeline.output.progress_bar import ProgressBar
from pipeline.output.terminal import counted, headline
from pipeline.results.checking import Finding
from pipeline.results.outdated import under_other_rules
from pipeline.results.second_search import NO_OTHER_ENGINE, SecondSearcher, task_for
from pipeline.workers.executor import Job, Task
from pipeline.workers.interruption import Interruption
from pipeline.workers.local import LocalPool
from solver import Engine, Limits, Status

_ANSWERS_A_READ = 200
_CAUSES = {
    str(Status.TIMEOUT): "out of time; raise --timeout",
    str(Status.OUT_OF_MEMORY): "out of memory; raise --memory",
}


class Subject(NamedTuple):
    """A kind of stored claim that a search can test."""

    noun: str
    listed: Callable[[Connection], Iterable[tuple[int, str, bytes]]]
    by_id: Callable[[Connection, Sequence[int]], list[StoredAnswer]]


ANSWERS = Subject("answer", settled_results, settled_by_id)
FARTHEST = Subject("farthest position", farthest_results, farthest_by_id)


def choose_answers(store: Store, count: int, seed: int, subject: Subject = ANSWERS) -> list[int]:
    """Their rows' ids, `unsolvable` first. The choice depends on the instances, not on ids."""
    with store.reading() as connection:
        ranked = (
            (
                status == Status.SOLVED,
                blake2b(b"%d %b" % (seed, digest), digest_size=8).digest(),
                id,
            )
            for id, status, digest in subject.listed(connection)
        )
        return [id for *_, id in heapq.nsmallest(count, ranked)]


class Confirmation:
    """Call `run`, then read the findings and counts."""

    def __init__(
        self, store: Store, rulebook: Rulebook, limits: Limits, workers: int, subject: Subject
    ) -> None:
        self._subject = subject
        self.confirmed = 0
        self.findings: list[Finding] = []
        self.unreached: Counter[str] = Counter()
        """By cause."""
        self.interrupted = False
        self._store, self._rulebook, self._workers = store, rulebook, workers
        self._job = Job(Engine.AUTO, limits, rulebook.files, rulebook.plugin_hashes)
        self._waiting: dict[int, StoredAnswer] = {}

    @property
    def done(self) -> int:
        return self.confirmed + len(self.findings) + self.unreached.total()

    def run(self, ids: Sequence[int]) -> None:
        pool = LocalPool(self._job, self._workers, attempter=SecondSearcher)
        with Interruption() as interruption, ProgressBar() as bar, closing(pool):
            for outcomes in pool.run(self._tasks(ids), interruption.asked):
                for outcome in outcomes:
                    self._judge(self._waiting.pop(outcome.instance_id), outcome)
                bar.show("Searching again", self.done, len(ids))
        self.findings.sort()
        self.interrupted = interruption.asked()
        if self.interrupted and self.done < len(ids):
            self.unreached["interrupted"] = len(ids) - self.done

    def summary(self) -> Iterator[str]:
        yield (
            f"Searched again for {counted(self.done, self._subject.noun)}: "
            f"{self.confirmed:,} confirmed, {len(self.findings):,} contradicted, "
            f"{self.unreached.total():,} not reached."
        )
        for cause, count in sorted(self.unreached.items()):
            yield f"  {count:,} not reached: {cause}"

    def _tasks(self, ids: Sequence[int]) -> Iterator[Task]:
        for at in range(0, len(ids), _ANSWERS_A_READ):
            with self._store.reading() as connection:  # No transaction lasts through a search.
                answers = self._subject.by_id(connection, ids[at : at + _ANSWERS_A_READ])
            for stored in answers:
                if cause := self._missing_rules(stored):
                    self.unreached[cause] += 1
                else:
                    self._waiting[stored.instance_id] = stored
                    yield task_for(stored.instance_id, stored.instance, stored.engine)

    def _missing_rules(self, stored: StoredAnswer) -> str | None:
        instance = str(stored.instance)
        name = instance.partition(" ")[0]
        if name not in self._rulebook.catalog:
            return f"no rules for {name}; pass the file that defines it as --plugin FILE"
        if under_other_rules(self._rulebook, instance, stored.plugin_hash):
            return f"found under other rules for {name}"
        return None

    def _judge(self, stored: StoredAnswer, second: Outcome) -> None:
        if second.status not in SETTLED:
            cause = f"{second.status}: {headline(second.message or '')}"
            self.unreached[_CAUSES.get(second.status, cause)] += 1
        elif difference := _difference(stored, second):
            message = f"{stored.instance}: {difference}"
            self.findings.append(Finding("search", stored.instance_id, message))
        elif second.message == NO_OTHER_ENGINE:
            self.unreached[NO_OTHER_ENGINE] += 1
        else:
            self.confirmed += 1


def _difference(stored: StoredAnswer, second: Outcome) -> str | None:
    found = _in_words(second)
    if found == _in_words(stored):
        if stored.moves is None or _same_path(stored.moves, second.moves or ""):
            return None
        found = "another path of that length, so one of them is not the first shortest path"
    rules = " on the bare rules" if second.engine == Engine.PYTHON else ""
    return f"{stored.engine} stored {_in_words(stored)}, but {second.engine}{rules} finds {found}"


def _in_words(answer: StoredAnswer | Outcome) -> str:
    return f"a path of length {answer.length}" if answer.status == Status.SOLVED else "unsolvable"


def _same_path(a: str | bytes, b: str | bytes) -> bool:
    """Two machines may compress one path differently."""
    try:
        return a == b or all(x == y for x, y in zip_longest(unpack_moves(a), unpack_moves(b)))
    except StoreError:  # The replay has reported the damage.
        return False
