"""The default share of the machine, inside cgroups of either version."""

import pytest

from pipeline.workers.machine import memory_share, usable_cores

MIB = 2**20


@pytest.fixture
def cgroups(tmp_path):
    def make(membership, files):
        for name, content in {**files, "membership": membership}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{content}\n")
        return tmp_path, tmp_path / "membership"

    return make


@pytest.mark.parametrize(
    ("membership", "files"),
    [
        ("0::/", {"memory.max": 400 * MIB}),
        ("0::/job/step", {"job/memory.max": 400 * MIB, "job/step/memory.max": "max"}),
        ("0::/job", {"job/memory.max": 800 * MIB, "job/memory.high": 400 * MIB}),
        ("4:memory:/docker/unseen\n0::/", {"memory/memory.limit_in_bytes": 400 * MIB}),
    ],
)
def test_workers_share_three_quarters_of_the_tightest_memory_limit(cgroups, membership, files):
    assert memory_share(2, *cgroups(membership, files)) == 150 * MIB


@pytest.mark.parametrize(
    ("membership", "files"),
    [
        ("0::/job", {"job/cpu.max": "50000 100000"}),
        (
            "3:cpu,cpuacct:/",
            {"cpu,cpuacct/cpu.cfs_quota_us": 100000, "cpu,cpuacct/cpu.cfs_period_us": 100000},
        ),
    ],
)
def test_a_cpu_quota_limits_the_workers(cgroups, membership, files):
    assert usable_cores(*cgroups(membership, files)) == 1


def test_no_limit_is_the_same_as_no_cgroups(cgroups, tmp_path):
    unlimited = cgroups("0::/", {"memory.max": "max", "cpu.max": "max 100000"})
    absent = tmp_path / "absent", tmp_path / "absent"
    assert memory_share(1, *unlimited) == memory_share(1, *absent) > 100 * MIB
    assert usable_cores(*unlimited) == usable_cores(*absent)
