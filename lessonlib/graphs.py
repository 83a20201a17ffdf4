"""Which variables have direct links: ready-made graphs, a learnt tree, and what a graph costs."""

import math
from collections.abc import Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import rel_entr

from lessonlib import checks
from lessonlib.checks import Floats, whole_number
from lessonlib.tables import refuse_if_too_large, states_of

Graph = Mapping[Any, Sequence[Any]]
"""The parents of each variable."""


def count_parameters(graph: Graph, n_values: int | Sequence[int]) -> int:
    """The free numbers in a model with this graph, exactly, without building its tables.

    Examples:
        >>> count_parameters(chain(3), n_values=100)
        19899
    """
    parents, _ = numbered_parents(graph)
    sizes = state_counts(n_values, len(graph))
    rows = (math.prod(sizes[i] for i in own) for own in parents)
    return sum(count * (k - 1) for count, k in zip(rows, sizes, strict=True))


def independent(n_variables: int) -> Graph:
    """A graph with no links."""
    return {i: [] for i in range(whole_number(n_variables, "n_variables", most=10**7))}


def chain(n_variables: int) -> Graph:
    """A graph in which each variable's parent is the one before."""
    return {i: [i - 1] if i else [] for i in independent(n_variables)}


def grid(side: int) -> Graph:
    """A square picture in which each pixel's parents are the one to its left and the one above."""
    side = whole_number(side, "side", most=3000)
    return {i: [i - 1] * (i % side > 0) + [i - side] * (i >= side) for i in range(side * side)}


def mutual_information(cases: ArrayLike, n_values: int) -> Floats:
    """The nats that each variable tells about each other one, by the cases' own frequencies."""
    k = whole_number(n_values, "n_values")
    states = states_of(cases, k)
    n, variables = whole_number(len(states), "the number of cases"), states.shape[1]
    refuse_if_too_large([variables * k] * 2, "the table of pairs", checks.MAX_ENTRIES // 4)
    pairs = np.zeros((variables * k, variables * k))
    for start in range(0, n, 4096):
        one_hot = states[start : start + 4096, :, None] == np.arange(k)
        flat = one_hot.reshape(len(one_hot), -1).astype(np.float32)
        pairs += flat.T @ flat
    joint, single = pairs / n, pairs.diagonal() / n
    terms = rel_entr(joint, np.outer(single, single))
    return np.asarray(terms.reshape(variables, k, variables, k).sum(axis=(1, 3)))


def chow_liu_tree(cases: ArrayLike, n_values: int) -> Graph:
    """The tree under which the cases are likeliest (Chow and Liu, 1968), rooted at variable 0."""
    information = mutual_information(cases, n_values)
    tree: dict[int, list[int]] = {0: []}
    outside = np.arange(len(information)) > 0
    best_parent = np.zeros(len(information), int)
    while outside.any():  # Prim's method: add the most informative link that leaves the tree
        offer = information[best_parent, np.arange(len(information))]
        child = int(np.where(outside, offer, -np.inf).argmax())
        tree[child], outside[child] = [int(best_parent[child])], False
        best_parent[information[child] > offer] = child
    return dict(sorted(tree.items()))


def numbered_parents(graph: Graph) -> tuple[list[tuple[int, ...]], list[int]]:
    """Each variable's parents by column number, and an order with parents before children."""
    if not graph:
        raise ValueError("a network needs at least one variable")
    names, column = list(graph), {name: i for i, name in enumerate(graph)}
    for name, parents in graph.items():
        if isinstance(parents, str | set | frozenset) or not hasattr(parents, "__len__"):
            raise ValueError(f"the parents of {name!r} must be a list; found {parents!r}")
        for parent in parents:
            if parent not in column:
                raise ValueError(f"{name!r} has an unknown parent, {parent!r}")
        if len(set(parents)) < len(parents):
            raise ValueError(f"{name!r} lists a parent twice")
    numbered = [tuple(column[parent] for parent in parents) for parents in graph.values()]
    try:
        return numbered, list(TopologicalSorter(dict(enumerate(numbered))).static_order())
    except CycleError as error:
        cycle = " → ".join(repr(names[i]) for i in error.args[1])
        raise ValueError(f"the graph has a cycle: {cycle}") from None


def state_counts(n_values: int | Sequence[int], variables: int) -> list[int]:
    """The number of states of each variable, from one number for all or a list."""
    sizes = list(n_values) if np.ndim(n_values) else [n_values] * variables  # type: ignore[arg-type]
    if len(sizes) != variables:
        raise ValueError(f"n_values has {len(sizes)} entries for {variables} variables")
    return [whole_number(k, "n_values") for k in sizes]
