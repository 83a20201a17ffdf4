"""Do events forecast at 70% happen 70% of the time, and is any gap more than chance?

`p` holds forecast probabilities of an event and `outcomes` holds 1 or True where it happened.
Results are fractions, not percentage points. Bins are equally wide and closed on the right, (a, b],
with 0 in the first, as in Guo et al. (2017). A value typed as an edge lies on that edge.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from lessonlib import checks
from lessonlib.checks import Booleans, Floats, Integers, whole_number
from lessonlib.poisson_binomial import CountLaw, chance_of_missing_by_as_much, count_laws

MAX_FORECASTS = 100_000_000
MAX_EXACT_FORECASTS = 10_000_000  # for the noise floor and the test
MAX_BINS = 10_000
MAX_TEST_BINS = 1000
_BLOCK = 2**15  # forecasts that are binned at a time, to stay in the processor's cache


@dataclass(frozen=True)
class ReliabilityTable:
    """What was forecast and what happened, bin by bin. An empty bin's averages are NaN."""

    edges: Floats
    counts: Integers
    forecast: Floats
    """The mean forecast in each bin."""
    observed: Floats
    """The share of each bin's cases in which the event happened."""
    chance_low: Floats
    """With `chance_high`, a range that holds a calibrated forecaster's share at least 90% of
    the time."""
    chance_high: Floats


@dataclass(frozen=True)
class CalibrationTest:
    """The result of `calibration_test`. Print it to read it in words."""

    ece: float
    floor: float
    """The mean ECE of these same forecasts if they were calibrated."""
    p_value: float
    """The chance of an ECE at least this large if they were calibrated."""
    n: int
    bins: int

    def __str__(self) -> str:
        p = "p < 0.000001" if self.p_value < 1e-6 else f"p = {self.p_value:.2g}"
        verdict = (
            f"Chance is a poor explanation ({p}): if the cases are independent, the forecasts "
            "are miscalibrated."
            if self.p_value < 0.05
            else f"Chance could explain that ({p}): these cases do not show miscalibration, "
            "though more of them might."
        )
        return (
            f"ECE is {self.ece:.3g} (n = {self.n:,}, bins = {self.bins}); calibrated forecasts "
            f"would average {self.floor:.3g} by chance alone. {verdict}"
        )


@dataclass(frozen=True)
class BrierDecomposition:
    """score = miscalibration − discrimination + uncertainty."""

    score: float
    """The mean squared error of the forecasts."""
    miscalibration: float
    """How much the best order-keeping relabelling of the forecasts would save."""
    discrimination: float
    """How much the relabelled forecasts save over always giving the base rate."""
    uncertainty: float
    """The score of always giving the base rate."""


def expected_calibration_error(p: ArrayLike, outcomes: ArrayLike, bins: int = 10) -> float:
    """The gap between forecast and frequency, averaged over the bins by their counts.

    Examples:
        >>> round(expected_calibration_error([0.25, 0.3], [1, 0]), 6)
        0.225
    """
    p, y = _paired(p, outcomes, MAX_FORECASTS)
    edges = _edges(bins, p)
    miss = np.zeros(len(edges) - 1)  # in each bin, the events seen less the events expected
    for start in range(0, len(p), _BLOCK):
        block = slice(start, start + _BLOCK)
        forecast = p[block].astype(float, copy=False)
        miss += np.bincount(_bin_of(forecast, edges), y[block] - forecast, len(miss))
    return float(abs(miss).sum() / len(p))


def noise_floor(p: ArrayLike, bins: int = 10) -> float:
    """The mean ECE that these forecasts would get if they were calibrated. Exact, not simulated.

    Examples:
        >>> round(noise_floor([0.3]), 6)
        0.42
    """
    p = _forecasts(p, MAX_EXACT_FORECASTS)
    laws = _laws_by_bin(p, _bin_of(p, _edges(bins, p)))
    return sum(law.mean_miss() for law in laws) / len(p)


def calibration_test(p: ArrayLike, outcomes: ArrayLike, bins: int = 10) -> CalibrationTest:
    """Is the ECE more than chance? The cases must be independent, given their forecasts.

    The p-value is never below the exact one, nor more than 0.005 above it. Nothing is simulated.

    Examples:
        >>> result = calibration_test([0.2, 0.5, 0.9], [0, 0, 1], bins=1)
        >>> print(f"{result.ece:.2f} {result.floor:.2f} {result.p_value:.2f}")
        0.20 0.21 0.54
    """
    p, y = _paired(p, outcomes, MAX_EXACT_FORECASTS)
    bins = whole_number(bins, "bins", most=MAX_TEST_BINS)
    bin_of = _bin_of(p, _edges(bins, p))
    laws = _laws_by_bin(p, bin_of)
    events = np.bincount(bin_of[y], minlength=bins)[np.bincount(bin_of, minlength=bins) > 0]
    return CalibrationTest(
        ece=expected_calibration_error(p, y, bins),
        floor=sum(law.mean_miss() for law in laws) / len(p),
        p_value=chance_of_missing_by_as_much(laws, events),
        n=len(p),
        bins=bins,
    )


def reliability_table(p: ArrayLike, outcomes: ArrayLike, bins: int = 10) -> ReliabilityTable:
    """The numbers behind a reliability diagram.

    Examples:
        >>> table = reliability_table([0.1, 0.3, 0.9], [0, 1, 1], bins=2)
        >>> table.counts.tolist(), table.observed.tolist()
        ([2, 1], [0.5, 1.0])
    """
    p, y = _paired(p, outcomes, MAX_EXACT_FORECASTS)
    edges = _edges(bins, p)
    bin_of, bins = _bin_of(p, edges), len(edges) - 1
    counts = np.bincount(bin_of, minlength=bins)
    band = np.zeros((bins, 2))
    band[counts > 0] = [[law.quantile(0.05), law.quantile(0.95)] for law in _laws_by_bin(p, bin_of)]
    totals = np.bincount(bin_of, p, bins), np.bincount(bin_of, y, bins), band[:, 0], band[:, 1]
    divisor = np.where(counts > 0, counts, np.nan)
    return ReliabilityTable(np.arange(bins + 1) / bins, counts, *(t / divisor for t in totals))


def simulate_ece(p: ArrayLike, n: int, bins: int = 10, *, rng: Generator) -> Floats:
    """`n` draws of the ECE that these forecasts would get if they were calibrated."""
    p, n = _forecasts(p, MAX_EXACT_FORECASTS), checks.draw_count(n)
    total_miss = np.zeros(n)
    for law in _laws_by_bin(p, _bin_of(p, _edges(bins, p))):
        total_miss += abs(rng.choice(law.counts, n, p=law.chances / law.chances.sum()) - law.mean)
    return total_miss / len(p)


def brier_decomposition(p: ArrayLike, outcomes: ArrayLike) -> BrierDecomposition:
    """Split the Brier score by isotonic regression (Dimitriadis, Gneiting and Jordan, 2021).

    Examples:
        >>> round(brier_decomposition([0.2, 0.2, 0.2, 0.6], [1, 1, 0, 0]).miscalibration, 6)
        0.17
    """
    from scipy.optimize import isotonic_regression  # slow to import, and needed only here

    p, y = _paired(p, outcomes, MAX_FORECASTS)
    # Probabilities sort as their bits do, which leaves room for the outcome in one more bit.
    # Events come first among tied forecasts, so the regression is sure to pool the ties.
    keys = p.astype(float).view(np.uint64)
    keys <<= 1
    keys |= ~y
    keys.sort()
    events = 1.0 - (keys & 1).astype(bool)
    frequency = isotonic_regression(events)
    rate, cases = frequency.x[frequency.blocks[:-1]], frequency.weights

    score = float(np.mean(np.square(np.subtract(p, y, dtype=float))))
    relabelled = float(cases @ (rate * (1 - rate)) / len(p))
    uncertainty = float(events.mean() * (1 - events.mean()))
    return BrierDecomposition(
        score, max(score - relabelled, 0.0), max(uncertainty - relabelled, 0.0), uncertainty
    )


def _forecasts(p: ArrayLike, limit: int) -> Floats:
    """Checked forecasts. Floats keep their precision, which decides what is on an edge."""
    array = checks.numeric_array(p, "p")
    whole_number(array.size, "the number of forecasts", least=0, most=limit)
    if array.ndim == 2 and array.shape[1] == 2:
        raise ValueError(f"p has shape {array.shape}; pass only the event's column, as in p[:, 1]")
    array = checks.vector(array, "p")
    doubles = checks.probabilities(array, "p")
    return array if array.dtype in (np.float16, np.float32) else doubles


def _paired(p: ArrayLike, outcomes: ArrayLike, limit: int) -> tuple[Floats, Booleans]:
    p, y = _forecasts(p, limit), checks.numeric_array(outcomes, "outcomes")
    y = checks.vector(y, "outcomes")
    checks.same_length(p=p, outcomes=y)
    happened = y == 1
    checks.require(happened | (y == 0), y, "outcomes must be 0 or 1 (leave out ties; recode −1)")
    return p, happened


def _edges(bins: int, p: NDArray[Any]) -> Floats:
    """The edges as they would be if typed at the precision of `p`."""
    bins = whole_number(bins, "bins", most=MAX_BINS)
    edges = (np.arange(bins + 1) / bins).astype(p.dtype).astype(float)
    edges[0] = -1  # so that 0 falls in the first bin
    return edges


def _bin_of(p: Floats, edges: Floats) -> Integers:
    index = np.multiply(p, len(edges) - 1, dtype=float).astype(np.intp)  # right, or one too high
    index -= p <= edges.take(index)
    return index


def _laws_by_bin(p: Floats, bin_of: Integers) -> list[CountLaw]:
    """The law of the number of events in each bin that is not empty."""
    in_order = p[np.argsort(bin_of.astype(np.int16), kind="stable")].astype(float, copy=False)
    ends = np.bincount(bin_of).cumsum()
    return count_laws([group for group in np.split(in_order, ends[:-1]) if len(group)])
