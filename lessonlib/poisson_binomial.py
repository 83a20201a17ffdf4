"""The exact law of a count of independent events, and of several counts' total miss.

These are the numerical engines behind `calibration.noise_floor` and `calibration_test`.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.fft import irfft, next_fast_len, rfft
from scipy.sparse import csr_array

from lessonlib.checks import Floats, Integers

P_VALUE_ERROR = 0.005
_FFT_ERROR = 1e-10  # far above the rounding error in any sum of these probabilities
_LEAF = 16  # events that are multiplied directly before FFTs take over
_MAX_TABLE = 10_000_000


@dataclass(frozen=True)
class CountLaw:
    """The chance of each count. Counts with a total chance under 1e-21 are left out."""

    counts: Floats
    chances: Floats
    mean: float
    variance: float

    def mean_miss(self) -> float:
        """E|count − mean|."""
        # Shortfalls and excesses balance, so double the side with fewer terms to round.
        miss = self.counts - self.mean
        side = np.maximum(-miss if -miss[0] < miss[-1] else miss, 0)
        return float(2 * side @ self.chances)

    def quantile(self, level: float) -> float:
        """The smallest count whose cumulative chance reaches `level`."""
        return float(self.counts[np.searchsorted(self.chances.cumsum()[:-1], level)])


def count_laws(groups: Sequence[Floats]) -> list[CountLaw]:
    """The law of the number of events in each group of independent chances.

    P(count = k) is the coefficient of tᵏ in the product of the polynomials (1 − p + pt).
    Neighbours are multiplied in pairs, level by level, for all groups at once.
    """
    sizes = np.array([len(p) for p in groups])
    rows = -(-sizes // _LEAF)
    padding = np.zeros(_LEAF)  # an event of chance 0 changes nothing
    p = np.concatenate([a for g in groups for a in (g, padding[: -len(g) % _LEAF])])
    products = _multiply_directly(p.reshape(-1, _LEAF))
    lowest = np.zeros(len(products), int)  # the count for which each row's first entry stands
    owner = np.repeat(np.arange(len(groups)), rows)
    laws: dict[int, CountLaw] = {}
    while True:
        done = rows[owner] == 1
        for g, chances, first in zip(owner[done], products[done], lowest[done], strict=True):
            laws[g] = _trimmed(groups[g], chances, first)
        if done.all():
            return [laws[g] for g in range(len(groups))]
        rows[rows == 1] = 0
        owner, products, lowest = owner[~done], products[~done], lowest[~done]
        # Give each group an even number of rows, with the polynomial 1 as a filler.
        even = rows + rows % 2
        place = np.arange(len(owner)) + (np.cumsum(rows % 2) - rows % 2)[owner]
        padded, starts = np.zeros((even.sum(), products.shape[1])), np.zeros(even.sum(), int)
        padded[:, 0] = 1
        padded[place], starts[place] = products, lowest
        products, lowest = _multiply_pairs(padded, starts)
        rows = even // 2
        owner = np.repeat(np.arange(len(groups)), rows)


def _reach(variance: float) -> float:
    """By Bernstein's inequality, a count is this far from its mean with a chance under 1e-21."""
    return float(10 * np.sqrt(variance) + 40)


def _multiply_directly(p: Floats) -> Floats:
    product = np.zeros((p.shape[1] + 1, len(p)))
    product[0] = 1
    for i, chance in enumerate(np.ascontiguousarray(p.T), start=1):
        happens = product[:i] * chance
        product[:i] *= 1 - chance
        product[1 : i + 1] += happens
    return product.T


def _multiply_pairs(rows: Floats, lowest: Integers) -> tuple[Floats, Integers]:
    width = 2 * rows.shape[1] - 1
    length = next_fast_len(width, real=True)
    spectra = rfft(rows, length)
    products = irfft(spectra[::2] * spectra[1::2], length)[:, :width]
    lowest = lowest[::2] + lowest[1::2]
    if width > 256:  # most of a long row is empty tail: keep a window about its mean
        steps = np.arange(width)
        mean = products @ steps
        variance = max((products @ steps**2 - mean**2).max(), 0)
        keep = min(width, 2 * int(_reach(variance)) + 3)
        start = np.clip(mean.astype(int) - keep // 2, 0, width - keep)
        products = np.take_along_axis(products, start[:, None] + steps[:keep], axis=1)
        lowest = lowest + start
    return products, lowest


def _trimmed(p: Floats, chances: Floats, lowest: int) -> CountLaw:
    mean, variance = float(p.sum()), float(p @ (1 - p))
    low = max(lowest, int(mean - _reach(variance)))
    high = min(lowest + len(chances) - 1, len(p), int(mean + _reach(variance)))
    chances = np.maximum(chances[low - lowest : high - lowest + 1], 0)
    return CountLaw(np.arange(low, high + 1.0), chances, mean, variance)


def chance_of_missing_by_as_much(laws: Sequence[CountLaw], observed: Integers) -> float:
    """P(Σ|count − mean| ≥ its observed value), rounded up by at most `P_VALUE_ERROR`."""
    cell = 1.0
    while True:
        low, high = _bracket(laws, observed, cell)
        if high - low < 0.98 * P_VALUE_ERROR:
            return float(np.clip(high + _FFT_ERROR, _FFT_ERROR, 1))
        cell /= np.clip(1.3 * (high - low) / P_VALUE_ERROR, 2, 16)


def _bracket(laws: Sequence[CountLaw], observed: Integers, cell: float) -> tuple[float, float]:
    """Bounds on P(D ≥ 0), where D is the total miss less the observed one.

    A count on the same side of its mean as the observed count adds a whole number to D. One on
    the other side adds a whole number and a fixed fraction. So the law of D is a table: each row
    holds fractions from `least` to `most`, and the spectrum of the whole numbers that go with
    them. Rows merge when their fractions share a cell, which is the only approximation.
    """
    tie = 4 * np.finfo(float).eps * sum(law.mean + 1 for law in laws)  # closer than this is equal
    reach = int(11 * np.sqrt(sum(law.variance for law in laws))) + 25  # D strays further: < 1e-12
    reach = min(reach, sum(len(law.counts) for law in laws)) + 2
    length = next_fast_len(2 * reach + 2, real=True)
    carry = rfft(np.arange(length) == 1)

    table, centre = np.ones((1, len(carry)), complex), 0.0
    least: Floats = np.zeros(1)
    most: Floats = np.zeros(1)
    for law, count in zip(laws, observed, strict=True):
        if table.size > _MAX_TABLE:
            raise ValueError("these forecasts tie in too many ways for a p-value; use fewer bins")
        gain = abs(law.counts - law.mean) - abs(count - law.mean)
        centre += gain @ law.chances
        crossed = (law.counts > law.mean) != (count > law.mean)
        fraction = (-2 * law.mean if count <= law.mean else 2 * law.mean) % 1
        whole = np.rint(gain - fraction * crossed).astype(int) % length
        stay, cross = rfft(
            [np.bincount(whole, law.chances * c, length) for c in (~crossed, crossed)]
        )
        over = (least + most) / 2 + fraction >= 1
        moved = table * cross
        moved[over] *= carry
        table, least, most = _merge(
            np.concatenate([table * stay, moved]),
            np.concatenate([least, least + fraction - over]),
            np.concatenate([most, most + fraction - over]),
            cell,
        )

    first = int(centre) - length // 2  # the whole numbers wrap around: unroll them from here
    chances = np.roll(irfft(table, length), -first, axis=1)
    at_least = np.column_stack([chances[:, ::-1].cumsum(axis=1)[:, ::-1], np.zeros(len(table))])
    low, high = (
        at_least[np.arange(len(table)), np.clip(np.ceil(-f - tie).astype(int) - first, 0, length)]
        for f in (least, most)
    )
    return float(low.sum()), float(high.sum())


def _merge(
    table: np.ndarray, least: Floats, most: Floats, cell: float
) -> tuple[np.ndarray, Floats, Floats]:
    """Add up the rows that share a cell. A heavy row may hold an exact tie, so it keeps apart."""
    mass = table[:, 0].real
    key = np.where(mass > 8 * cell, -1 - least, np.floor((least + most) / (2 * cell)))
    order = np.flatnonzero(mass > 0)
    order = order[np.argsort(key[order], kind="stable")]
    starts = np.flatnonzero(np.diff(key[order], prepend=-np.inf))
    groups = csr_array(
        (np.ones(len(order)), order, np.r_[starts, len(order)]), (len(starts), len(key))
    )
    return (
        (groups @ table.view(float)).view(complex),
        np.minimum.reduceat(least[order], starts),
        np.maximum.reduceat(most[order], starts),
    )
