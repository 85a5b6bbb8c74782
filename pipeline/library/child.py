"""The process in which `pipeline.solve` runs its batch.

It reads a request from standard input, and stops as for Ctrl-C once anything follows, or the caller
is gone. It writes pickles: a tuple for each frame of progress, then a list of rows or an exception.
"""

import gc
import os
import pickle
import signal
import threading
from contextlib import suppress
from typing import IO, Any

from models.errors import StoreError
from models.filters import FIELDS, Filters
from pipeline.errors import CommandError, CutShort
from pipeline.inputs.plugins import load_rulebook
from pipeline.output.progress_bar import ProgressBar
from pipeline.run.launch import launch
from pipeline.run.request import Request
from pipeline.workers.program import take_standard_streams


class _Relay(ProgressBar):
    def __init__(self, answers: IO[bytes]) -> None:
        super().__init__(shown=False)
        self._answers = answers

    def show(self, stage: str, done: int = 0, total: int | None = None, detail: str = "") -> None:
        self.send((stage, done, total))

    def send(self, message: object) -> None:
        with suppress(OSError):  # The caller has left, and the batch is about to stop.
            pickle.dump(message, self._answers)
            self._answers.flush()


def main() -> None:
    gc.set_threshold(50_000)
    orders, answers = take_standard_streams()
    relay = _Relay(answers)
    request = pickle.load(orders)
    threading.Thread(target=_stop_when_told, args=[orders], daemon=True).start()
    try:
        relay.send(_rows(request, relay))
    except (CommandError, StoreError, OSError) as error:
        relay.send(error)


def _stop_when_told(orders: IO[bytes]) -> None:
    os.read(orders.fileno(), 1)  # Not through its buffer, whose lock would be held at the exit.
    signal.raise_signal(signal.SIGTERM)


def _rows(request: Request, bar: ProgressBar) -> list[tuple[Any, ...]]:
    tally = launch(request._replace(keep_paths=True), load_rulebook(request.plugins), bar).tally
    # Not sooner: a batch starts to read before it loads these.
    from models.database import open_store
    from models.queries.results import list_results

    if tally.interrupted:
        raise CutShort(f"Interrupted. {request.how_to_go_on()}")
    # A notebook cannot erase the bar, so its last frame stays.
    bar.show("Done", tally.sources, tally.sources)
    if not (paths := tally.paths):
        return []
    nearby = Filters(path_prefix=os.path.commonprefix([*paths]), ours=True)  # noqa: RUF071
    with open_store(request.db) as store, store.reading() as connection:
        rows = list_results(connection, nearby, fields=(*FIELDS, "path"))
        return [row[: len(FIELDS)] for row in rows if row.path in paths]


if __name__ == "__main__":
    main()
