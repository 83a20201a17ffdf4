"""Checks for lab 3."""

from typing import Any

import numpy as np

from lessonlib.bayesnet import BayesNet
from lessonlib.checks import Floats, Integers
from lessonlib.graphs import count_parameters
from lessonlib.labs.checking import Function, Mistakes, check
from lessonlib.tables import fit_table


def check_count(attempt: Function) -> None:
    """Exercise 1: free numbers."""
    examples = [({0: [], 1: [0], 2: [1]}, 3), ({0: [], 1: [], 2: [0, 1]}, 4)]
    mistakes: Mistakes = {
        "each row adds up to 1, so it has only k − 1 free numbers.": lambda graph, k: sum(
            k ** (len(parents) + 1) for parents in graph.values()
        ),
        "each setting of the parents needs a row of its own: k ** len(parents) rows.": (
            lambda graph, k: sum((k - 1) * max(k * len(parents), 1) for parents in graph.values())
        ),
    }
    check(attempt, count_parameters, examples, mistakes)


def _link(parent: Integers, child: Integers, smoothing: float = 1) -> Any:
    joint = fit_table(np.column_stack([parent, child]), 2, smoothing)
    return joint / joint.sum(axis=1, keepdims=True)


def check_link(attempt: Function) -> None:
    """Exercise 2: one conditional table."""
    examples = [(np.array([0, 0, 0, 0, 1, 1, 0]), np.array([0, 1, 1, 1, 1, 1, 0]))]
    mistakes: Mistakes = {
        "add one imaginary case to every entry.": lambda parent, child: _link(parent, child, 0),
        "make each row add up to 1, not the whole table.": lambda *pair: fit_table(
            np.transpose(pair), 2, 1
        ),
        "the parent picks the row, and the child the column.": lambda parent, child: _link(
            child, parent
        ),
    }
    check(attempt, _link, examples, mistakes)


def _last(first: Floats, links: Floats) -> Any:
    net = BayesNet({0: ([], first)} | {i + 1: ([i], link) for i, link in enumerate(links)})
    return net.marginal(len(links))


def check_last(attempt: Function) -> None:
    """Exercise 3: the marginal at the end of a chain."""
    links = np.array([[[0.9, 0.1], [0.4, 0.6]], [[0.3, 0.7], [0.8, 0.2]]])
    mistakes: Mistakes = {
        "sum over the parent, which is the row: p @ link, not link @ p.": lambda p, t: (
            t[1] @ t[0] @ p
        ),
        "carry the result of each link into the next.": lambda p, t: p @ t[-1],
    }
    check(attempt, _last, [(np.array([0.25, 0.75]), links)], mistakes)
