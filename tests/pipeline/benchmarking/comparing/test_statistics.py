"""The intervals, on seeded timings whose true ratio is known."""

import numpy as np
import pytest
from scipy.special import stdtrit

from pipeline.benchmarking.comparing.statistics import RunVerdict, critical_t, estimate

TRIALS = 400


def estimates(ratio=1.0, *, cases=20, rounds=5, interleaved=True, among=1, **spreads):
    """Noise strikes a time, a process (one side's round), a moment (both sides) or a whole run."""
    rng = np.random.default_rng(7)
    spreads = {"time": 0.1, "process": 0.02, "moment": 0.0, "run": 0.0} | spreads
    shapes = {
        "time": (2, cases, rounds),
        "process": (2, 1, rounds),
        "moment": (1, cases, rounds),
        "run": (2, 1, 1),
    }
    found = []
    for _ in range(TRIALS):
        noise = sum(rng.normal(0, spreads[name], shape) for name, shape in shapes.items())
        a, b = np.exp(rng.uniform(-10, 2, (cases, 1)) + noise)
        found.append(estimate(a, b * ratio, interleaved=interleaved, among=among))
    return found


def share(found, verdict):
    return sum(each.verdict is verdict for each in found) / len(found)


@pytest.mark.parametrize(
    "machine",
    [
        {},
        {"cases": 1},
        {"rounds": 1},
        {"rounds": 2},
        {"rounds": 40, "run": 0.008},
        {"cases": 500, "process": 0.05},
        {"time": 0.3, "moment": 0.3},
        {"interleaved": False, "run": 0.08},
        {"interleaved": False, "run": 0.08, "rounds": 1, "cases": 1000},
    ],
    ids=str,
)
def test_identical_code_is_seldom_called_changed(machine):
    assert share(estimates(**machine), RunVerdict.NO_CHANGE) >= 0.975


@pytest.mark.parametrize(
    ("ratio", "verdict"), [(1.2, RunVerdict.SLOWER), (1 / 1.2, RunVerdict.FASTER)]
)
def test_an_interleaved_change_of_a_fifth_is_caught(ratio, verdict):
    assert share(estimates(ratio, moment=0.3), verdict) >= 0.95


def test_it_is_still_caught_as_one_of_nine_groups():
    assert share(estimates(1.2, among=9), RunVerdict.SLOWER) >= 0.9


@pytest.mark.parametrize("ratio", [0.1, 1.2, 3.0])
def test_the_interval_holds_the_true_ratio(ratio):
    found = estimates(ratio, process=0.04)
    assert sum(each.low < ratio < each.high for each in found) >= 0.975 * TRIALS
    assert np.median([each.ratio for each in found]) == pytest.approx(ratio, rel=0.01)


def test_separate_runs_show_a_doubling_and_admit_that_a_fifth_could_be_drift():
    assert share(estimates(2.0, interleaved=False, run=0.05), RunVerdict.SLOWER) >= 0.95
    modest = estimates(1.2, interleaved=False)
    assert share(modest, RunVerdict.NO_CHANGE) == 1


def test_more_rounds_narrow_the_interval_and_more_groups_widen_it():
    def width(**details):
        return np.median([each.high / each.low for each in estimates(**details)])

    assert width(rounds=20) < width() < width(among=9)


def test_swapping_the_runs_inverts_the_estimate():
    a, b = np.random.default_rng(1).uniform(1, 2, (2, 6, 5))
    forth, back = estimate(a, b, interleaved=True), estimate(b, a, interleaved=True)
    assert (forth.ratio, forth.low) == pytest.approx((1 / back.ratio, 1 / back.high))


@pytest.mark.parametrize("freedom", [4, 4.3, 5, 8, 11.7, 43, 500.5, 20_006])
def test_critical_values_are_scipys(freedom):
    for risk in (0.5, 0.05, 0.01, 0.01 / 9, 0.01 / 1000):
        expected = stdtrit(freedom, 1 - risk / 2)
        assert critical_t(1 - risk, freedom) == pytest.approx(expected, rel=1e-6)


def test_a_clock_that_reads_zero_gives_no_change():
    assert estimate([[0.0]], [[0.0]], interleaved=False).ratio == 1
