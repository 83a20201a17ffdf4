"""Checks for lab 1."""

from typing import Any

import numpy as np

from lessonlib.checks import Floats
from lessonlib.labs.checking import Function, Mistakes, check
from lessonlib.mixture import GaussianMixture

_PARAMETERS = np.array([0.5, -1.0, 0.2]), np.array([-1.0, 0.3, 1.2]), np.array([-0.7, 0.1, -1.2])
_EXAMPLES = [(*_PARAMETERS, y) for y in (0.8, -0.4, 90.0)]  # the last underflows every density


def _nll(logits: Floats, means: Floats, log_sds: Floats, y: float) -> Any:
    return -GaussianMixture.from_logits(logits, means, log_sds).logpdf(y)


def _gradients(logits: Floats, means: Floats, log_sds: Floats, y: float) -> Any:
    return np.array(GaussianMixture.from_logits(logits, means, log_sds).nll_gradients(y))


def check_nll(attempt: Function) -> None:
    """Exercise 1: the loss."""
    mistakes: Mistakes = {
        "that is the log-likelihood. The loss is its negative.": lambda *a: -_nll(*a),
        "the weights must add up to 1: subtract the log-sum-exp of the logits.": lambda *a: (
            _nll(*a) - np.log(np.exp(a[0]).sum())
        ),
        "the constant ½ log 2π is missing.": lambda *a: _nll(*a) - 0.5 * np.log(2 * np.pi),
        "far from the means, the densities underflow to 0. Stay in logs.": lambda *a: (
            -np.log(np.exp(-_nll(*a)))
        ),
    }
    check(attempt, _nll, _EXAMPLES, mistakes)


def check_gradients(attempt: Function) -> None:
    """Exercise 2: its three gradients."""
    mistakes: Mistakes = {
        "all the signs are reversed. We want the slopes of the loss.": lambda *a: -_gradients(*a),
        "the means' gradient has the wrong sign.": lambda *a: _gradients(*a) * [[1], [-1], [1]],
        "the means' gradient needs z / sd, not z.": lambda *a: (
            _gradients(*a) * np.exp(np.outer([0, 1, 0], a[2]))
        ),
        "the last gradient is by the log sd, not by the sd.": lambda *a: (
            _gradients(*a) / np.exp(np.outer([0, 0, 1], a[2]))
        ),
    }
    check(attempt, _gradients, _EXAMPLES[:2], mistakes)


def check_floor(attempt: Function) -> None:
    """Exercise 3: a soft floor under the sds."""
    mistakes: Mistakes = {
        "a hard floor has no slope below it, so an sd there can never recover. Add the floor.": (
            lambda raw, floor: np.maximum(raw, np.log(floor))
        ),
        "that is the sd. Return its log.": lambda raw, floor: floor + np.exp(raw),
    }
    examples = [(np.array([-30.0, -3.0, 0.5]), 0.05)]
    check(attempt, lambda raw, floor: np.log(floor + np.exp(raw)), examples, mistakes)
