"""How much of this machine a command may use, within any cgroup that it runs in."""

from collections.abc import Iterator
from math import ceil
from pathlib import Path

from solver.limits import machine_cores, machine_memory

_CGROUPS = Path("/sys/fs/cgroup")
_MEMBERSHIP = Path("/proc/self/cgroup")
_SHARE_FOR_SEARCHES = 0.75  # The rest is for the parent, the interpreters and the page cache.
_LEAST_SHARE = 16 * 2**20


def usable_cores(root: Path = _CGROUPS, membership: Path = _MEMBERSHIP) -> int:
    limits = [machine_cores()]
    for group in _groups("cpu", root, membership):
        quota = _numbers(group, "cpu.max") or _numbers(
            group, "cpu.cfs_quota_us", "cpu.cfs_period_us"
        )
        if len(quota) == 2:
            limits.append(ceil(quota[0] / quota[1]))
    return min(limits)


def memory_share(workers: int = 1, root: Path = _CGROUPS, membership: Path = _MEMBERSHIP) -> int:
    """The default budget for a search when this many run at once.

    It follows from the machine's size, not from what is free now, so that it is the same from run
    to run and a search that did not fit is not tried again for nothing.
    """
    limits = [_physical_memory()]
    for group in _groups("memory", root, membership):
        for name in ("memory.max", "memory.high", "memory.limit_in_bytes"):
            limits += _numbers(group, name)
    return max(_LEAST_SHARE, int(min(limits) * _SHARE_FOR_SEARCHES / workers))


def _physical_memory() -> int:
    if size := machine_memory():  # Importing psutil would slow the quick commands.
        return size
    import psutil

    return int(psutil.virtual_memory().total)


def _groups(controller: str, root: Path, membership: Path) -> Iterator[Path]:
    """The folders of this process's cgroup and its ancestors, in either cgroup version."""
    try:
        lines = membership.read_text().splitlines()
    except OSError:
        return
    for line in lines:
        _, controllers, path = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            group = Path(path.lstrip("/"))
            yield from (root / controllers / folder for folder in (group, *group.parents))


def _numbers(group: Path, *names: str) -> list[int]:
    """The numbers in these files. A missing file, `max` and `-1` all mean no limit."""
    try:
        words = [word for name in names for word in (group / name).read_text().split()]
    except OSError:
        return []
    return [int(word) for word in words if word.isdigit()]
