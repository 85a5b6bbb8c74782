"""Storing what the reader sends, and sorting its instances into the answered and the open."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from models.database import Store
from models.queries import source_rows
from models.queries.attempts import Earlier, earlier_results
from models.queries.runs import Conditions
from models.records import SETTLED, source_label
from pipeline.batch.backlog import Backlog
from pipeline.batch.parcels import Listing, Parcel, Reused
from pipeline.batch.tally import Tally
from pipeline.plugin_hash import PluginHash, is_current
from solver import Status


class Policy(NamedTuple):
    """Which earlier results stand."""

    conditions: Conditions
    plugin_hashes: Mapping[str, PluginHash]
    force: bool

    def keeps(self, earlier: Earlier, puzzle: str) -> bool:
        if self.force or not is_current(self.plugin_hashes, puzzle, earlier.plugin_hash):
            return False
        return earlier.status in SETTLED or self.conditions.would_repeat(earlier.status, earlier)


class Intake:
    def __init__(self, store: Store, policy: Policy, tally: Tally, backlog: Backlog) -> None:
        self._store, self._policy, self._tally, self._backlog = store, policy, tally, backlog

    def may_skip(self) -> bool:
        return not self._policy.force and self._store.read(source_rows.has_sources)

    def unchanged(self, listing: Listing) -> list[Reused | None]:
        """The result of each file that is settled, and is as it was then."""
        settled = self._store.read(source_rows.settled_files, [path for path, _ in listing])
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

    def add(self, parcel: Parcel, run_id: int) -> None:
        if parcel.spans:
            self._store_sources(parcel, run_id)
        self._count_reused(parcel.unchanged)
        self._tally.sources += len(parcel.sources) + len(parcel.unchanged)
        self._tally.files += len(parcel.paths)
        if self._tally.paths is not None:
            self._tally.paths.update(parcel.paths)

    def _store_sources(self, parcel: Parcel, run_id: int) -> None:
        sources, backlog = parcel.sources, self._backlog
        ids, fresh = self._store.write(source_rows.replace_sources, parcel.spans, sources, run_id)
        # An instance that this run has answered already was searched, and is not reused.
        older = [id for id in ids.values() if id < fresh.start and id not in backlog]
        earlier = self._store.read(earlier_results, older)
        kept = []
        for (path, line, name, text, _, message), goal in zip(sources, parcel.goals, strict=True):
            if text is None or name is None:
                self._tally.statuses[Status.INVALID] += 1
                self._note(Status.INVALID, message or "")
            elif (result := earlier.get(id := ids[text])) and self._policy.keeps(result, name):
                kept.append((result.status, result.solver_hash))
                if result.status != Status.SOLVED:
                    label = source_label(path, line)
                    self._note(result.status, f"{label}: as before, under the same limits")
            elif backlog.add(id, text, goal) and text in parcel.objections:
                self._tally.objections[name, parcel.objections[text]] += 1
        self._count_reused(kept)

    def _note(self, status: str, example: str) -> None:
        if self._tally.wants_example(status):
            self._tally.examples[status].append(example)

    def _count_reused(self, results: Sequence[Reused]) -> None:
        ours = self._policy.conditions.solver_hash
        self._tally.statuses.update(status for status, _ in results)
        self._tally.reused += len(results)
        self._tally.from_another_solver += sum(solver != ours for _, solver in results)
