"""Run a learner's function against a reference, and say in a sentence what is wrong."""

import copy
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

Function = Callable[..., Any]
Mistakes = Mapping[str, Any]
"""For each hint, a function that errs in the way that it describes."""


def check(
    attempt: Function,
    reference: Function,
    examples: Iterable[tuple[Any, ...]],
    mistakes: Mistakes,
) -> None:
    """Print a verdict on the attempt."""
    for arguments in examples:
        if problem := _problem(attempt, reference, arguments, mistakes):
            print(problem)
            return
    print("Correct.")


def _problem(
    attempt: Function,
    reference: Function,
    arguments: tuple[Any, ...],
    mistakes: Mistakes,
) -> str | None:
    with np.errstate(all="ignore"):
        try:
            answer = attempt(*copy.deepcopy(arguments))
        except Exception as error:
            return f"Not yet: your function raised {type(error).__name__}: {error}"
        parts = answer if isinstance(answer, tuple) else (answer,)
        if any(part is None or part is ... for part in parts):
            return "Not finished: replace the ... with your code, and return the result."
        try:
            found = np.asarray(answer, float)
        except (TypeError, ValueError, OverflowError):
            return f"Not yet: expected numbers, but got {answer!r:.80}."
        expected = np.asarray(reference(*arguments), float)
        if _same(found, expected):
            return None
        for hint, mistake in mistakes.items():
            if _same(found, np.asarray(mistake(*arguments), float)):
                return f"Not yet: {hint}"
    if found.shape != expected.shape:
        return f"Not yet: expected the shape {expected.shape}, but got {found.shape}."
    with np.printoptions(precision=4, threshold=12):
        inputs = ", ".join(str(argument) for argument in arguments)
        return f"Not yet: for the inputs {inputs}, expected {expected} but got {found}."


def _same(a: Any, b: Any) -> bool:
    return bool(a.shape == b.shape and np.allclose(a, b, rtol=1e-6, atol=1e-9, equal_nan=True))
