"""`check --search`: choosing stored answers, and setting each beside a second search."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from hashlib import blake2b
from itertools import zip_longest
from typing import Self

from models.database import Connection, Store
from models.errors import StoreError
from models.queries.audit import Claim, claims_of, settled_results
from models.queries.exploration_audit import farthest_claims
from models.records import SETTLED, Outcome, unpack_moves
from pipeline.inputs.plugin_hash import is_current
from pipeline.inputs.plugins import Rulebook
from pipeline.output.progress_bar import ProgressBar
from pipeline.output.terminal import counted, headline
from pipeline.results.checking import Finding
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


def choose_answers(connection: Connection, count: int, seed: int) -> list[int]:
    """Their attempts' ids, `unsolvable` first. The choice depends on the instances, not on ids."""
    ranked = (
        (status == Status.SOLVED, _lot(seed, digest), id)
        for id, status, digest in settled_results(connection)
    )
    return [id for *_, id in heapq.nsmallest(count, ranked)]


def _lot(seed: int, instance: bytes) -> bytes:
    return blake2b(b"%d %b" % (seed, instance), digest_size=8).digest()


def search_again(
    store: Store, rulebook: Rulebook, limits: Limits, workers: int, count: int, seed: int
) -> Iterator["Confirmation"]:
    """This many answers, and then as many farthest positions, if there are any."""
    ids = store.read(choose_answers, count, seed)
    # A few at a time, so that no transaction lasts through a search.
    some = (ids[at : at + _ANSWERS_A_READ] for at in range(0, len(ids), _ANSWERS_A_READ))
    claims = (claim for each in some for claim in store.read(claims_of, each))
    yield (answers := Confirmation("answer", rulebook).run(claims, len(ids), limits, workers))
    with store.reading() as connection:
        farthest = farthest_claims(connection)
        chosen = heapq.nsmallest(count, farthest, lambda one: _lot(seed, one.instance.encode()))
    if chosen and not answers.interrupted:
        yield Confirmation("farthest position", rulebook).run(chosen, len(chosen), limits, workers)


class Confirmation:
    """Call `run`, then read the findings and counts."""

    def __init__(self, noun: str, rulebook: Rulebook) -> None:
        self._noun, self._rulebook = noun, rulebook
        self.confirmed = 0
        self.findings: list[Finding] = []
        self.unreached: Counter[str] = Counter()
        """By cause."""
        self._waiting: dict[int, Claim] = {}

    @property
    def done(self) -> int:
        return self.confirmed + len(self.findings) + self.unreached.total()

    def run(self, claims: Iterable[Claim], count: int, limits: Limits, workers: int) -> Self:
        job = Job(Engine.AUTO, limits, self._rulebook.files, self._rulebook.plugin_hashes)
        pool = LocalPool(job, workers, attempter=SecondSearcher)
        with Interruption() as interruption, ProgressBar() as bar, closing(pool):
            for outcomes in pool.run(self._tasks(claims), interruption.asked):
                for outcome in outcomes:
                    self._judge(self._waiting.pop(outcome.instance_id), outcome)
                bar.show("Searching again", self.done, count)
        self.findings.sort()
        self.interrupted = interruption.asked()
        if self.interrupted and self.done < count:
            self.unreached["interrupted"] = count - self.done
        return self

    def summary(self) -> Iterator[str]:
        yield (
            f"Searched again for {counted(self.done, self._noun)}: "
            f"{self.confirmed:,} confirmed, {len(self.findings):,} contradicted, "
            f"{self.unreached.total():,} not reached."
        )
        for cause, count in sorted(self.unreached.items()):
            yield f"  {count:,} not reached: {cause}"

    def _tasks(self, claims: Iterable[Claim]) -> Iterator[Task]:
        for claim in claims:
            name = str(claim.instance).partition(" ")[0]
            if name not in self._rulebook.catalog:
                advice = "pass the file that defines it as --plugin FILE"
                self.unreached[f"no rules for {name}; {advice}"] += 1
            elif not is_current(self._rulebook.plugin_hashes, name, claim.plugin_hash):
                self.unreached[f"found under other rules for {name}"] += 1
            else:
                self._waiting[claim.instance_id] = claim
                yield task_for(claim.instance_id, claim.instance, claim.engine)

    def _judge(self, stored: Claim, second: Outcome) -> None:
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


def _difference(stored: Claim, second: Outcome) -> str | None:
    found = _in_words(second)
    if found == _in_words(stored):
        if stored.moves is None or _same_path(stored.moves, second.moves or ""):
            return None
        found = "another path of that length, so one of them is not the first shortest path"
    rules = " on the bare rules" if second.engine == Engine.PYTHON else ""
    return f"{stored.engine} stored {_in_words(stored)}, but {second.engine}{rules} finds {found}"


def _in_words(answer: Claim | Outcome) -> str:
    return f"a path of length {answer.length}" if answer.status == Status.SOLVED else "unsolvable"


def _same_path(a: str | bytes, b: str | bytes) -> bool:
    """Two machines may compress one path differently."""
    try:
        return a == b or all(x == y for x, y in zip_longest(unpack_moves(a), unpack_moves(b)))
    except StoreError:  # The replay has reported the damage.
        return False
