"""One job on several threads, of which the caller's is the first."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any


def together(work: Callable[[Any], None], hands: Sequence[Any], stop: Callable[[], None]) -> None:
    """Call `work` with each hand. If one raises, `stop` must make the others return."""
    if len(hands) == 1:
        return work(hands[0])
    with ThreadPoolExecutor(len(hands) - 1) as pool:
        try:
            helpers = [pool.submit(work, hand) for hand in hands[1:]]
            work(hands[0])
            for helper in helpers:
                helper.result()
        except BaseException:
            stop()
            raise
