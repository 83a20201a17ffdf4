"""Gaussian mixtures over numbers and over vectors. Components lie on the last axis."""

from itertools import combinations
from typing import NamedTuple, Self

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike
from scipy.special import erf, ndtr

from lessonlib.checks import (
    Floats,
    Integers,
    common_shape,
    distributions,
    draw_count,
    finite_array,
    numeric_array,
    positive_number,
    require,
)
from lessonlib.logspace import log, log_softmax, log_sum_exp

LOG_ROOT_TWO_PI = float(0.5 * np.log(2 * np.pi))


class Gradients(NamedTuple):
    """The gradients of the negative log-likelihood, each shaped like its parameter."""

    logits: Floats
    means: Floats
    log_sds: Floats


def log_joint(log_weights: Floats, z: Floats, log_sds: Floats) -> Floats:
    """log(weight × density) of each component, from z = (y − mean) / sd."""
    log_normal = -0.5 * z * z - log_sds - LOG_ROOT_TWO_PI  # (..., coordinates, K)
    return np.asarray(log_weights + log_normal.sum(axis=-2))


def nll_and_gradients(
    log_weights: Floats, means: Floats, log_sds: Floats, y: Floats
) -> tuple[Floats, Gradients]:
    """The loss of a mixture at y, and its slope in each parameter."""
    sds = np.exp(log_sds)  # (..., coordinates, K), like the means
    z = (y[..., None] - means) / sds
    joint = log_joint(log_weights, z, log_sds)
    log_density = log_sum_exp(joint)
    responsibility = np.exp(joint - log_density[..., None])
    r = responsibility[..., None, :]  # the same for each coordinate
    return -log_density, Gradients(
        logits=np.exp(log_weights) - responsibility,
        means=-r * z / sds,
        log_sds=r * (1 - z * z),
    )


def mean_distance(offset: Floats, sd: Floats) -> Floats:
    """E|X| for a Gaussian X with mean `offset`."""
    distance = abs(offset)  # the sign cannot matter, and erf is quicker without it
    z = distance / (np.sqrt(2) * sd)
    return np.asarray(distance * erf(z) + np.sqrt(2 / np.pi) * sd * np.exp(-z * z))


def _sd_of_difference(a: Floats, b: Floats) -> Floats:
    """√(a² + b²), in a form that cannot overflow, and is quicker than `np.hypot`."""
    larger = np.maximum(a, b)
    return np.asarray(larger * np.sqrt(1 + (np.minimum(a, b) / larger) ** 2))


class _Mixture:
    """What mixtures over numbers and over vectors share. A number is a vector of length 1."""

    _event_axes: int  # 0 for numbers, 1 for vectors
    weights: Floats
    means: Floats
    sds: Floats

    def __init__(self, weights: ArrayLike, means: ArrayLike, sds: ArrayLike) -> None:
        weights = distributions(weights, "weights")
        means, sds = finite_array(means, "means"), finite_array(sds, "sds")
        require(sds > 0, sds, "sds must be positive")
        means, sds = np.atleast_1d(means, sds)
        if not weights.shape[-1] == means.shape[-1] == sds.shape[-1]:
            raise ValueError(
                "weights, means and sds must have as many components on their last axis; "
                f"their shapes are {weights.shape}, {means.shape} and {sds.shape}"
            )
        if means.ndim <= self._event_axes:
            raise ValueError(f"means must have shape (..., coordinates, K); found {means.shape}")
        spread = weights[..., None, :] if self._event_axes else weights
        shape = common_shape(weights=spread.shape, means=means.shape, sds=sds.shape)
        batch = shape[: -1 - self._event_axes]
        total = np.einsum("...k->...", weights)[..., None]
        # Our own copies, with each component's values side by side in memory ("F"), for speed.
        self.weights = np.broadcast_to(np.divide(weights, total, order="F"), (*batch, shape[-1]))
        self.means = np.broadcast_to(means.copy("F"), shape)
        self.sds = np.broadcast_to(sds.copy("F"), shape)

    @classmethod
    def from_logits(cls, logits: ArrayLike, means: ArrayLike, log_sds: ArrayLike) -> Self:
        """A mixture from unconstrained numbers, such as a network's outputs."""
        logits = np.atleast_1d(numeric_array(logits, "logits").astype(float))
        require(logits < np.inf, logits, "logits must be finite, or −inf for a weight of 0")
        if logits.shape[-1] == 0 or np.isneginf(logits).all(axis=-1).any():
            raise ValueError("logits must include a finite value")
        log_sds = finite_array(log_sds, "log_sds")
        require(abs(log_sds) < 700, log_sds, "log_sds must lie between −700 and 700")
        return cls(np.exp(log_softmax(logits)), means, np.exp(log_sds))

    @property
    def batch_shape(self) -> tuple[int, ...]:
        """The axes along which the mixtures of a batch are laid out."""
        return self.weights.shape[:-1]

    def __getitem__(self, index: int | slice | ArrayLike | tuple[int | slice, ...]) -> Self:
        """Pick mixtures out of a batch, as from an array of shape `batch_shape`."""
        picked = np.arange(np.prod(self.batch_shape, dtype=int)).reshape(self.batch_shape)
        picked = picked[index]  # type: ignore[index]
        parts = self.weights, self.means, self.sds
        return type(self)(
            *(a.reshape(-1, *a.shape[len(self.batch_shape) :])[picked] for a in parts)
        )

    def __repr__(self) -> str:
        return f"{type(self).__name__}(weights={self.weights}, means={self.means}, sds={self.sds})"

    def logpdf(self, y: ArrayLike) -> Floats:
        """The log density at `y`, accurate however far out `y` lies."""
        return log_sum_exp(self._log_joint(y))

    def responsibilities(self, y: ArrayLike) -> Floats:
        """The chance that each component produced `y`."""
        return np.exp(log_softmax(self._log_joint(y)))

    def nll_gradients(self, y: ArrayLike) -> Gradients:
        """The gradients of −logpdf(y) by the logits, the means and the log sds."""
        means, sds = self._as_vectors()
        _, by = nll_and_gradients(log(self.weights), means, np.log(sds), self._outcome(y))
        if self._event_axes:
            return by
        return Gradients(by.logits, by.means[..., 0, :], by.log_sds[..., 0, :])

    def mean(self) -> Floats:
        """The mean."""
        return self._average(self.means)

    def var(self) -> Floats:
        """The variance: that within the components, plus that between their means."""
        within = self._average(self.sds**2)
        between = self._average((self.means - self.mean()[..., None]) ** 2)
        return within + between

    def tempered(self, tau: float) -> Self:
        """The mixture at temperature τ: logits over τ, and sds times √τ."""
        tau = positive_number(tau, "tau")
        logits = log(self.weights / self.weights.max(axis=-1, keepdims=True))
        with np.errstate(over="ignore"):  # a logit of −inf is a weight of 0
            weights = np.exp(log_softmax(logits / tau))
        return type(self)(weights, self.means, self.sds * np.sqrt(tau))

    def sample(self, n: int, *, rng: Generator) -> Floats:
        """Draw `n` times from each mixture: pick a component, then draw from it."""
        n = draw_count(n, self.means.size)
        u = rng.random((n, *self.batch_shape, 1))
        totals = self.weights.cumsum(axis=-1)
        component = (totals <= u * totals[..., -1:]).sum(axis=-1)
        return rng.normal(self._pick(self.means, component), self._pick(self.sds, component))

    def _pick(self, values: Floats, component: Integers) -> Floats:
        index = component.reshape(component.shape + (1,) * (1 + self._event_axes))
        return np.take_along_axis(values[None], index, axis=-1)[..., 0]

    def _average(self, values: Floats) -> Floats:
        weights = self.weights[..., None, :] if self._event_axes else self.weights
        average: Floats = np.einsum("...k,...k->...", weights, values)
        return average

    def _as_vectors(self) -> tuple[Floats, Floats]:
        if self._event_axes:
            return self.means, self.sds
        return self.means[..., None, :], self.sds[..., None, :]

    def _outcome(self, y: ArrayLike) -> Floats:
        """Check `y` against the batch, and put its coordinates on the last axis."""
        y = finite_array(y, "y")
        if not self._event_axes:
            y = y[..., None]
        elif y.shape[-1:] != self.means.shape[-2:-1]:
            raise ValueError(f"y needs {self.means.shape[-2]} coordinates; its shape is {y.shape}")
        common_shape(y=y.shape[:-1], batch=self.batch_shape)
        return y

    def _log_joint(self, y: ArrayLike) -> Floats:
        means, sds = self._as_vectors()
        z = (self._outcome(y)[..., None] - means) / sds
        return log_joint(log(self.weights), z, np.log(sds))


class GaussianMixture(_Mixture):
    """A mixture of Gaussians over one number, or a batch of them.

    `y` broadcasts against the batch axes, as in `scipy.stats`.

    Args:
        weights: Shape `(*batch, K)`, adding up to 1 along the last axis.
        means: Shape `(*batch, K)`.
        sds: Shape `(*batch, K)`, all positive.

    Examples:
        >>> m = GaussianMixture([0.3, 0.5, 0.2], [-1.2, 1.0, 0.0], [0.2, 0.3, 0.6])
        >>> print(f"{m.mean():.2f} {-m.logpdf(0.5):.4f} {m.crps(0.5):.4f}")
        0.14 1.3480 0.3203
    """

    _event_axes = 0

    def cdf(self, y: ArrayLike) -> Floats:
        """The probability of an outcome below `y`."""
        return np.minimum(self._average(ndtr((self._outcome(y) - self.means) / self.sds)), 1)

    def mass(self, low: ArrayLike, high: ArrayLike) -> Floats:
        """The probability of an outcome between `low` and `high`."""
        if (finite_array(low, "low") > finite_array(high, "high")).any():
            raise ValueError("low must not be above high")
        return self.cdf(high) - self.cdf(low)

    def crps(self, y: ArrayLike) -> Floats:
        """The continuous ranked probability score, E|X − y| − ½ E|X − X′|, in units of `y`."""
        y = self._outcome(y)[..., 0]
        w, mean, sd = (np.moveaxis(a, -1, 0) for a in (self.weights, self.means, self.sds))
        miss = sum(w[i] * mean_distance(y - mean[i], sd[i]) for i in range(len(w)))
        half_spread = sum(w[i] * w[i] * sd[i] for i in range(len(w))) / np.sqrt(np.pi)
        for i, j in combinations(range(len(w)), 2):
            gap = mean_distance(mean[i] - mean[j], _sd_of_difference(sd[i], sd[j]))
            half_spread += w[i] * w[j] * gap
        score: Floats = miss - half_spread
        return score


class VectorMixture(_Mixture):
    """A mixture over vectors. Within a component the coordinates are independent Gaussians.

    Args:
        weights: Shape `(*batch, K)`.
        means: Shape `(*batch, coordinates, K)`.
        sds: Shape `(*batch, coordinates, K)`.

    Examples:
        >>> m = VectorMixture([0.5, 0.5], means=[[0, 2], [-1, 1]], sds=[[1, 1], [1, 1]])
        >>> m.mean().tolist()
        [1.0, 0.0]
    """

    _event_axes = 1

    def marginal(self, coordinate: int) -> GaussianMixture:
        """The mixture over one coordinate alone."""
        means, sds = self.means[..., coordinate, :], self.sds[..., coordinate, :]
        return GaussianMixture(self.weights, means, sds)
