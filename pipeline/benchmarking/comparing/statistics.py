"""How much slower B is than A, and how sure that is.

Times come as a matrix with a row for each case and a column for each round. The work is done on
their logarithms, where a ratio is a difference and a geometric mean is a mean.

Cases are not independent evidence: a slow process or a busy minute moves all of a round together.
So the interval comes from how much the rounds' means differ, by Student's t. What no number of
rounds can reveal, because it lasts for a whole run, is covered by a fixed allowance.
"""

from enum import StrEnum
from math import cos, exp, hypot, lgamma, log, pi, sqrt, tan
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

CONFIDENCE = 0.99
BIAS = 1.03
"""How far apart two copies of one program may stay, even when they are measured in turns."""
DRIFT = 1.5
"""How far a shared machine's speed may move between separate runs."""
SHORTEST_TIME = 1e-7
"""A clock may read zero, which has no logarithm."""

# A few rounds can agree by luck, and two would give an interval too wide to use. So each spread is
# blended with a typical one, which counts as this many observations and fades as data comes in.
_TYPICAL_SPREAD_OF_A_TIME, _WEIGHT_FOR_A_TIME = 0.1, 2
_TYPICAL_SPREAD_OF_A_PROCESS, _WEIGHT_FOR_A_ROUND = 0.02, 4
_SPREAD_OF_A_SINGLE_ATTEMPT = 0.25  # Nothing checks this one, so it errs on the high side.

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(40)
_NEWTON_STEPS = 30

_Logs = NDArray[np.float64]


class RunVerdict(StrEnum):
    FASTER = "faster"
    SLOWER = "slower"
    NO_CHANGE = "no-change"
    DISAGREE = "disagree"
    INCOMPARABLE = "incomparable"
    """No answers differ, but the times cannot decide."""


class Estimate(NamedTuple):
    ratio: float
    """The geometric mean of B's times over A's."""
    low: float
    high: float

    @property
    def verdict(self) -> RunVerdict:
        if self.low > 1:
            return RunVerdict.SLOWER
        return RunVerdict.FASTER if self.high < 1 else RunVerdict.NO_CHANGE


def estimate(a: ArrayLike, b: ArrayLike, *, interleaved: bool, among: int = 1) -> Estimate:
    """`among` is how many such estimates are judged together. All hold at once, by Bonferroni.

    >>> estimate([[1.0] * 5] * 9, [[2.0] * 5] * 9, interleaved=True).verdict.value
    'slower'
    """
    logs_a, logs_b = (np.log(np.maximum(times, SHORTEST_TIME)) for times in (a, b))
    if interleaved:
        rounds = min(logs_a.shape[1], logs_b.shape[1])
        differences = logs_b[:, :rounds] - logs_a[:, :rounds]
        mean, (variance, freedom) = differences.mean(), _variance_of_mean(differences)
    else:
        mean = logs_b.mean() - logs_a.mean()
        variance, freedom = _sum_of(_variance_of_mean(logs_a), _variance_of_mean(logs_b))
    noise = critical_t(1 - (1 - CONFIDENCE) / among, freedom) * sqrt(variance)
    margin = hypot(noise, log(BIAS if interleaved else DRIFT))
    return Estimate(exp(mean), exp(mean - margin), exp(mean + margin))


def critical_t(confidence: float, freedom: float) -> float:
    """The t that holds this share of Student's distribution between -t and t.

    With t = sqrt(freedom) * tan(angle), the density is a power of cos(angle), which is smooth
    enough for Gauss's rule. Its integral is concave, so Newton's method cannot overshoot from 0.

    >>> round(critical_t(0.99, freedom=4), 3)
    4.604
    """
    area = confidence * sqrt(pi) / 2 * exp(lgamma(freedom / 2) - lgamma((freedom + 1) / 2))
    angle = 0.0
    for _ in range(_NEWTON_STEPS):
        heights = np.cos(angle * (_NODES + 1) / 2) ** (freedom - 1)
        angle += (area - angle * float(_WEIGHTS @ heights) / 2) / cos(angle) ** (freedom - 1)
    return sqrt(freedom) * tan(angle)


def geometric_mean(values: ArrayLike) -> float:
    return exp(np.log(np.maximum(values, SHORTEST_TIME)).mean())


def _variance_of_mean(logs: _Logs) -> tuple[float, float]:
    """The variance of the mean of the whole matrix, and its degrees of freedom."""
    cases, rounds = logs.shape
    round_effects = logs.mean(axis=0) - logs.mean()
    residuals = logs - logs.mean(axis=1, keepdims=True) - round_effects
    spread = _TYPICAL_SPREAD_OF_A_TIME if rounds > 1 else _SPREAD_OF_A_SINGLE_ATTEMPT
    of_a_time = _blended(residuals, (cases - 1) * (rounds - 1), spread**2, _WEIGHT_FOR_A_TIME)
    typical = _TYPICAL_SPREAD_OF_A_PROCESS**2 + of_a_time / cases
    of_a_round = _blended(round_effects, rounds - 1, typical, _WEIGHT_FOR_A_ROUND)
    # Blending guards against a lucky calm. It must not talk down noise that was really seen.
    seen = float((round_effects**2).sum()) / max(1, rounds - 1)
    return max(of_a_round, seen) / rounds, rounds - 1 + _WEIGHT_FOR_A_ROUND


def _blended(deviations: _Logs, freedom: int, typical: float, weight: int) -> float:
    return float((deviations**2).sum() + weight * typical) / (freedom + weight)


def _sum_of(*parts: tuple[float, float]) -> tuple[float, float]:
    """Independent variances add, with Welch's degrees of freedom."""
    total = sum(variance for variance, _ in parts)
    return total, total**2 / sum(variance**2 / freedom for variance, freedom in parts)
