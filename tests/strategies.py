"""Inputs for the property tests, and bounds that give a random check a false-alarm rate of 1e-9."""

import numpy as np
from hypothesis import strategies as st

from lessonlib.mixture import GaussianMixture

SIGMAS = 6.2  # a Gaussian strays this far with a chance under 1e-9

generators = st.integers(0, 2**32).map(np.random.default_rng)


def reals(low, high):
    return st.floats(low, high, allow_subnormal=False)


def vectors(elements, size):
    return st.lists(elements, min_size=size, max_size=size).map(np.array)


def cdf_margin(n):
    """How far the empirical cdf of n draws may stray, by the DKW inequality."""
    return np.sqrt(np.log(2 / 1e-9) / (2 * n))


@st.composite
def distributions(draw, most=12):
    """Probabilities, some of them exactly 0."""
    counts = draw(st.lists(st.integers(0, 20), min_size=1, max_size=most).filter(any))
    return np.array(counts) / sum(counts)


@st.composite
def mixtures(draw):
    k = draw(st.integers(1, 4))
    weights = draw(vectors(reals(0.05, 1), k))
    means, sds = draw(vectors(reals(-3, 3), k)), draw(vectors(reals(0.2, 2), k))
    return GaussianMixture(weights / weights.sum(), means, sds)


def numerical_gradient(function, x, step=1e-6):
    """Central differences of a scalar function of an array."""
    gradient = np.zeros(x.shape)
    for index in np.ndindex(x.shape):
        nudge = np.zeros(x.shape)
        nudge[index] = step
        gradient[index] = (function(x + nudge) - function(x - nudge)) / (2 * step)
    return gradient
