"""The work of `solve`. Every source gets a row in the store, and is counted as a report would."""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from models.database import Connection
from models.queries import source_rows
from models.queries.attempts import Earlier, earlier_results, record_outcomes
from models.queries.instances import identify
from models.records import SETTLED, Outcome, source_label
from pipeline.inputs.plugin_hash import is_current
from pipeline.output.terminal import headline
from pipeline.run.batch import Batch
from pipeline.run.parcels import Listing, Parcel, Reused
from pipeline.run.retiring import retire_missing
from solver import Status

_STATUSES = [None, *Status]
_CODES: dict[str | None, int] = {status: code for code, status in enumerate(_STATUSES)}


class Solving(Batch):
    stage = "Solving"

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._tasks = self.backlog.tasks()
        self._sources, self._answers = array("I"), bytearray()
        """By id of an open instance, how many sources hold it, and the code of its status."""

    def unchanged(self, listing: Listing) -> list[Reused | None]:
        settled = self.store.read(source_rows.settled_files, [path for path, _ in listing])
        # Shared objects keep the answer so short that sending it cannot block on a busy reader.
        shared: dict[Reused, Reused] = {}
        results: list[Reused | None] = []
        for path, fingerprint in listing:
            known = settled.get(path)
            # A plugin's `parse` may read other files, so its sources are always parsed again.
            if known and known.fingerprint == fingerprint and not known.plugin_hash:
                result = known.status, known.solver_hash
                results.append(shared.setdefault(result, result))
            else:
                results.append(None)
        return results

    def take_in(self, parcel: Parcel) -> None:
        self._count_reused(parcel.unchanged)
        if not parcel.spans:
            return
        ids, fresh, standing = self.store.write(self._store, parcel)
        room = bytes(max(0, fresh.stop - len(self._sources)))
        self._sources.extend(room)
        self._answers.extend(room)
        self._sort(parcel, ids, standing)

    def _store(
        self, connection: Connection, parcel: Parcel
    ) -> tuple[dict[str, int], range, dict[int, Earlier]]:
        """A source that is as it was, and whose result stands, is no news for the run's record."""
        run_id = self.tally.run_id
        ids, fresh = identify(connection, parcel.sources)
        known = source_rows.replace_sources(connection, run_id, parcel.spans, parcel.sources, ids)
        standing = self._standing(connection, {id: t for t, id in ids.items() if id < fresh.start})
        news = [
            row
            for row in parcel.sources
            if (id := ids.get(row[3] or "")) not in standing or (row[0], row[1], id) not in known
        ]
        reused = {id: result.run_id for id, result in standing.items()}
        source_rows.record_readings(connection, run_id, news, ids, reused)
        return ids, fresh, standing

    def _standing(self, connection: Connection, texts: dict[int, str]) -> dict[int, Earlier]:
        # An instance that this run has answered already was searched, and is not reused.
        older = [id for id in texts if id >= len(self._sources) or not self._sources[id]]
        results = earlier_results(connection, older).items()
        return {id: one for id, one in results if self._stands(one, texts[id].partition(" ")[0])}

    def _sort(self, parcel: Parcel, ids: dict[str, int], standing: dict[int, Earlier]) -> None:
        """Each source is invalid, or has a result that stands, or waits for this run's."""
        tally, holders, kept, tasks = self.tally, self._sources, [], []
        for source, goal in zip(parcel.sources, parcel.goals, strict=True):
            path, line, name, text, _, message = source
            if text is None or name is None:
                tally.statuses[Status.INVALID] += 1
                self._note(Status.INVALID, message or "")
            elif result := standing.get(id := ids[text]):
                kept.append((result.status, result.solver_hash))
                label = source_label(path, line)
                self._note(result.status, f"{label}: as before, under the same limits")
            else:
                holders[id] += 1
                if holders[id] == 1:
                    tasks.append((id, text, goal))
                    if text in parcel.objections:
                        tally.objections[name, parcel.objections[text]] += 1
                elif status := _STATUSES[self._answers[id]]:
                    tally.statuses[status] += 1
        self.backlog.add(tasks)
        self._count_reused(kept)

    def _stands(self, earlier: Earlier, puzzle: str) -> bool:
        hashes = self.executor.job.plugin_hashes
        if self.request.force or not is_current(hashes, puzzle, earlier.plugin_hash):
            return False
        return earlier.status in SETTLED or self.conditions.would_repeat(earlier.status, earlier)

    def finish_reading(self) -> None:
        super().finish_reading()
        for folder, count in self.reader.finder.counts.items():
            self.tally.retired_files += retire_missing(self.store, folder, count, self.pulse)

    def outcomes(self) -> Iterator[list[Outcome]]:
        for some in self.executor.run(self._tasks, self.interruption.asked):
            yield some
            self._count(some)  # Once they are in the journal, since this may wait for the store.

    def record(self, connection: Connection, run_id: int, outcomes: Sequence[Outcome]) -> None:
        record_outcomes(connection, run_id, outcomes)

    def _count(self, outcomes: Sequence[Outcome]) -> None:
        tally, by_status = self.tally, defaultdict[str, list[Outcome]](list)
        tally.engines.update([outcome.engine for outcome in outcomes])
        for outcome in self._as_reported(outcomes):
            by_status[outcome.status].append(outcome)
        for status, alike in by_status.items():
            ids, code = [outcome.instance_id for outcome in alike], _CODES[status]
            for id in ids:
                self._answers[id] = code
            tally.statuses[status] += sum(map(self._sources.__getitem__, ids))
            if status == Status.SOLVED:
                tally.first_solved = min(tally.first_solved or ids[0], *ids)
            for outcome in alike:
                if not tally.wants_example(status):
                    break
                self._note(status, f"{self._place_of(outcome)}: {headline(outcome.message or '')}")

    def _as_reported(self, outcomes: Sequence[Outcome]) -> Sequence[Outcome]:
        """Once an edit to a plugin is undone, its old answers stand, even if a new search fails."""
        failed = [o.instance_id for o in outcomes if o.plugin_hash and o.status not in SETTLED]
        if self.request.force or not failed:
            return outcomes
        self.journal.flush()
        statuses = {id: one.status for id, one in self.store.read(earlier_results, failed).items()}
        return [o._replace(status=statuses.get(o.instance_id, o.status)) for o in outcomes]

    def _place_of(self, outcome: Outcome) -> str:
        labels = self.store.read(source_rows.labels_of, outcome.instance_id)
        return labels[0] if labels else f"instance {outcome.instance_id}"

    def _note(self, status: str, example: str) -> None:
        if self.tally.wants_example(status):
            self.tally.examples[status].append(example)

    def _count_reused(self, results: Sequence[Reused]) -> None:
        ours = self.conditions.solver_hash
        self.tally.statuses.update(status for status, _ in results)
        self.tally.reused += len(results)
        self.tally.from_another_solver += sum(solver != ours for _, solver in results)
