"""Judging guesses and forecast distributions against what happened."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lessonlib.checks import (
    Floats,
    finite_array,
    finite_number,
    finite_vector,
    positive_number,
    probabilities,
)
from lessonlib.mixture import GaussianMixture


@dataclass(frozen=True)
class SquaredError:
    """A mean squared error, in two parts."""

    variance: float
    """The world's part, which no guess can remove."""
    squared_bias: float
    """The guesser's part."""

    @property
    def total(self) -> float:
        """The mean squared error."""
        return self.variance + self.squared_bias


def squared_error_split(outcomes: ArrayLike, guess: float) -> SquaredError:
    """Split a guess's mean squared error into the world's part and the guesser's.

    Examples:
        >>> squared_error_split([-1, 1], guess=0.5)
        SquaredError(variance=1.0, squared_bias=0.25)
    """
    y, c = finite_vector(outcomes, "outcomes"), finite_number(guess, "guess")
    return SquaredError(variance=float(y.var()), squared_bias=float((c - y.mean()) ** 2))


@dataclass(frozen=True)
class TwoBranches:
    """A world that ends at +`distance` with probability `chance`, and otherwise at −`distance`.

    Examples:
        >>> world = TwoBranches(distance=1, chance=0.7)
        >>> print(f"{world.best_guess:.2f} {world.loss(world.best_guess).total:.2f}")
        0.40 0.84
    """

    distance: float
    chance: float

    def __post_init__(self) -> None:
        positive_number(self.distance, "distance")
        probabilities(self.chance, "chance")

    @property
    def best_guess(self) -> float:
        """The guess with the least squared error: the mean."""
        return (2 * self.chance - 1) * self.distance

    def loss(self, guess: float) -> SquaredError:
        """The expected squared error of a guess."""
        return SquaredError(
            variance=4 * self.chance * (1 - self.chance) * self.distance**2,
            squared_bias=(finite_number(guess, "guess") - self.best_guess) ** 2,
        )


def pit(forecasts: GaussianMixture, outcomes: ArrayLike) -> Floats:
    """The probability integral transform: each forecast's chance of something below its outcome.

    Right forecasts make these uniform on [0, 1].

    Examples:
        >>> pit(GaussianMixture([1], [[0], [5]], [1]), [0, 5]).tolist()
        [0.5, 0.5]
    """
    y = finite_vector(outcomes, "outcomes")
    if forecasts.batch_shape != y.shape:
        raise ValueError(
            "lengths must be equal, with one forecast for each outcome, but forecasts has the "
            f"batch shape {forecasts.batch_shape} and outcomes has {len(y)}"
        )
    return forecasts.cdf(y)


def interval_coverage(forecasts: GaussianMixture, outcomes: ArrayLike, level: float = 0.9) -> float:
    """The share of outcomes inside their forecast's central interval of probability `level`."""
    half = finite_number(probabilities(level, "level"), "level") / 2
    return float(np.mean(abs(pit(forecasts, outcomes) - 0.5) <= half))


def sample_crps(draws: ArrayLike, outcomes: ArrayLike) -> Floats:
    """An unbiased estimate of the CRPS from draws of shape `(n, *outcomes.shape)`.

    One draw counts as a point forecast, whose CRPS is its absolute error.

    Examples:
        >>> sample_crps([[0.0], [2.0]], [5.0]).tolist()
        [3.0]
    """
    x, y = finite_array(draws, "draws"), finite_array(outcomes, "outcomes")
    if x.ndim == 0 or len(x) == 0 or x.shape[1:] != y.shape:
        raise ValueError(f"draws must have shape (n, *outcomes); found {x.shape} and {y.shape}")
    errors, n = np.sort(np.moveaxis(x - y, 0, -1)), len(x)
    # Among all pairs, the i-th smallest draw is the larger one i times and the smaller n − 1 − i.
    half_gap = errors @ (2 * np.arange(n) - n + 1) / max(n * (n - 1), 1)
    return np.asarray(abs(errors).mean(axis=-1) - half_gap)
