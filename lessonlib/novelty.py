"""Is a draw too far from the training data to be believed, or too close to be new?"""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike
from scipy.special import xlog1py

from lessonlib import checks
from lessonlib.checks import Floats, Integers, finite_rows, finite_vector, positive_number
from lessonlib.mixture import GaussianMixture
from lessonlib.scaling import resolution


@dataclass(frozen=True)
class Nearest:
    """For each point, the `index` of the nearest training point and the `distance` to it."""

    index: Integers
    distance: Floats


@dataclass(frozen=True)
class CopyCheck:
    """Distances to the nearest training point, from a model's draws and from fresh real data."""

    draws: Floats
    fresh: Floats

    @property
    def closer_share(self) -> float:
        """How often a draw is closer than a fresh case: ½ for an honest model, 1 for a copier."""
        fresh = np.sort(self.fresh)
        below, not_above = fresh.searchsorted(self.draws), fresh.searchsorted(self.draws, "right")
        return float(1 - np.mean(below + not_above) / (2 * len(fresh)))  # a tie counts half


def nearest(points: ArrayLike, training: ArrayLike) -> Nearest:
    """Find each point's nearest training point. Both are vectors, or have a row for each point.

    Examples:
        >>> nearest([0.0, 2.5], training=[1.0, 3.0]).distance.tolist()
        [1.0, 0.5]
    """
    from scipy.spatial import KDTree  # slow to import

    points, training = finite_rows(points, "points"), finite_rows(training, "training")
    if points.shape[1] != training.shape[1]:
        raise ValueError(f"points have {points.shape[1]} columns but training {training.shape[1]}")
    distinct, first = np.unique(training, axis=0, return_index=True)  # repeats slow a tree down
    distance, index = KDTree(distinct).query(points)
    return Nearest(first[index], np.asarray(distance))


def off_data_share(draws: ArrayLike, training: ArrayLike, radius: float = 0.1) -> float:
    """The share of draws that have no training point within `radius`."""
    return float(np.mean(nearest(draws, training).distance > positive_number(radius, "radius")))


def off_data_mass(mixture: GaussianMixture, training: ArrayLike, radius: float = 0.1) -> Floats:
    """The exact chance that a mixture's draw has no training value within `radius`.

    Examples:
        >>> m = GaussianMixture([0.3, 0.5, 0.2], [-1.2, 1.0, 0.0], [0.2, 0.3, 0.6])
        >>> round(float(off_data_mass(m, [-1.2, -1.1, 1.0])), 6)
        0.696381
    """
    y, radius = np.sort(finite_vector(training, "training")), positive_number(radius, "radius")
    gap = np.diff(y) > 2 * radius  # where the union of the intervals y ± radius breaks
    starts, ends = y[np.r_[True, gap]] - radius, y[np.r_[gap, True]] + radius
    column = (-1,) + (1,) * len(mixture.batch_shape)
    on_data = mixture.mass(starts.reshape(column), ends.reshape(column)).sum(axis=0)
    return np.asarray(np.maximum(1 - on_data, 0))


def chance_of_leaving(share: ArrayLike, steps: ArrayLike) -> Floats:
    """The chance of at least one exit in `steps` independent tries: 1 − (1 − q)ᵏ.

    Examples:
        >>> round(float(chance_of_leaving(0.02, 50)), 3)
        0.636
    """
    q, k = checks.probabilities(share, "share"), checks.finite_array(steps, "steps")
    checks.require((k >= 0) & (k == np.floor(k)), k, "steps must be whole numbers, 0 or more")
    checks.common_shape(share=q.shape, steps=k.shape)
    return np.asarray(0 - np.expm1(xlog1py(k, -q)))  # accurate even for a tiny q


def copy_check(draws: ArrayLike, training: ArrayLike, fresh: ArrayLike) -> CopyCheck:
    """Compare a model's draws with real cases that it never saw, by nearness to its training."""
    return CopyCheck(nearest(draws, training).distance, nearest(fresh, training).distance)


@dataclass(frozen=True)
class Memoriser:
    """A "model" that repeats one of its training values, plus Gaussian jitter."""

    training: ArrayLike
    jitter: float = 0.0

    def __post_init__(self) -> None:
        finite_vector(self.training, "training")
        positive_number(self.jitter, "jitter", or_zero=True)

    def sample(self, n: int, *, rng: Generator) -> Floats:
        """Draw `n` values."""
        copies = rng.choice(finite_vector(self.training, "training"), checks.draw_count(n))
        return np.asarray(copies + self.jitter * rng.standard_normal(len(copies)))

    def density(self) -> GaussianMixture:
        """The same thing as a distribution: a kernel density estimate. It needs some jitter."""
        y = finite_vector(self.training, "training")
        sds = np.full(len(y), positive_number(self.jitter, "jitter"))
        return GaussianMixture(np.full(len(y), 1 / len(y)), y, sds)


def fit_mixture(training: ArrayLike, components: int = 2) -> GaussianMixture:
    """Fit a mixture to values with no input, by expectation-maximisation from their quantiles.

    Examples:
        >>> fit_mixture([-2.1, -1.9, 1.9, 2.1]).means.round(3).tolist()
        [-2.0, 2.0]
    """
    y = finite_vector(training, "training")
    k = checks.whole_number(components, "components", most=100)
    if len(np.unique(y)) < max(k, 2):
        raise ValueError(f"training needs at least {max(k, 2)} distinct values")
    floor = max(resolution(y) / np.sqrt(12), 1e-3 * y.std())
    means = np.quantile(np.unique(y), (np.arange(k) + 0.5) / k)
    mixture = GaussianMixture(np.full(k, 1 / k), means, np.full(k, y.std() / k))
    for _ in range(1000):
        share = mixture.responsibilities(y) + 1e-300
        cases, before = share.sum(axis=0), mixture.means
        means = y @ share / cases
        sds = np.sqrt((share * (y[:, None] - means) ** 2).sum(axis=0) / cases)
        mixture = GaussianMixture(cases / len(y), means, np.maximum(sds, floor))
        if abs(means - before).max() < 1e-8 * y.std():
            break
    return mixture
