"""Checks for lab 2."""

from typing import Any

import numpy as np

from lessonlib.calibration import expected_calibration_error, reliability_table
from lessonlib.checks import Floats
from lessonlib.labs.checking import Function, Mistakes, check


def _unweighted(p: Floats, outcomes: Floats, bins: int) -> Any:
    table = reliability_table(p, outcomes, bins)
    return np.nanmean(abs(table.observed - table.forecast))


def check_ece(attempt: Function) -> None:
    """Exercise 1: the expected calibration error."""
    examples = [
        (np.array([0.1, 0.15, 0.2, 0.6, 0.9, 0.95]), np.array([0, 1, 0, 0, 1, 1]), 4),
        (np.array([0.0, 0.1, 0.5, 0.6, 0.9, 1.0]), np.array([1, 0, 1, 0, 1, 0]), 4),
    ]
    mistakes: Mistakes = {
        "weight each bin by its share of the cases.": _unweighted,
        "the gaps are cancelling. Take each bin's absolute value.": lambda p, y, _: np.mean(y - p),
        "add up within each bin before taking the absolute value.": lambda p, y, _: abs(
            y - p
        ).mean(),
        "return a fraction, not points.": lambda *a: 100 * expected_calibration_error(*a),
        "a forecast on an edge belongs to the bin below, and 0 to the first.": lambda p, y, bins: (
            abs(np.bincount(np.minimum(p * bins, bins - 1).astype(int), y - p)).sum() / len(p)
        ),
    }
    check(attempt, expected_calibration_error, examples, mistakes)


def check_p_value(attempt: Function) -> None:
    """Exercise 2: a p-value from simulated ECEs."""
    examples = [(0.04, np.array([0.01, 0.02, 0.02, 0.03, 0.04, 0.05, 0.06, 0.01, 0.03]))]
    mistakes: Mistakes = {
        "count the real audit as one more repeat, above and below the line.": lambda e, null: (
            np.mean(null >= e)
        ),
        "a tie counts as at least as large.": lambda e, null: (1 + sum(null > e)) / (1 + len(null)),
        "that is the other tail. Count the repeats that are at least as large.": lambda e, null: (
            (1 + sum(null <= e)) / (1 + len(null))
        ),
    }
    check(attempt, lambda e, null: (1 + sum(null >= e)) / (1 + len(null)), examples, mistakes)


def check_soften(attempt: Function) -> None:
    """Exercise 3: a temperature for probabilities."""

    def soften(p: Floats, tau: float) -> Any:
        return 1 / (1 + ((1 - p) / p) ** (1 / tau))

    mistakes: Mistakes = {
        "divide the log-odds by tau. Multiplying makes them bolder.": lambda p, t: soften(p, 1 / t),
        "rescale, so that the event and its opposite add up to 1.": lambda p, t: p ** (1 / t),
    }
    check(attempt, soften, [(np.array([0.01, 0.5, 0.9]), 2.0)], mistakes)
