"""Lesson 1: the average goes through the post."""

from collections.abc import Sequence

import numpy as np

from lessonlib import courtyard
from lessonlib.checks import Floats
from lessonlib.figures.common import READING, near_post, post, seen_from_above
from lessonlib.figures.palette import GUESS, GUIDE, MARK, WORLD
from lessonlib.figures.panel import (
    Axis,
    Over,
    Panel,
    area,
    bars,
    cloud,
    line,
    points,
    strands,
)
from lessonlib.figures.widget import Control, Readout, Widget, reading_control
from lessonlib.fork import BAND, CENTRE_LINE, Launches
from lessonlib.scoring import SquaredError

_HEIGHT = Axis("Ending height (m)", -1.6, 1.6, [-1, 0, 1])


def the_courtyard(paths: Floats) -> Panel:
    """Paths of shape `(balls, points, 2)` through the whole courtyard."""
    x, height = paths[..., 0], paths[..., 1] - CENTRE_LINE
    right, top = courtyard.WIDTH, courtyard.HEIGHT - CENTRE_LINE
    layers = [
        bars(GUIDE, *courtyard.CURTAIN, -top, top, "curtain", opacity=0.15),
        line(GUIDE, [0, right, right, 0, 0], [-top, -top, top, top, -top], dashed=False),
        post(),
        line(WORLD, strands(x), strands(height), "paths", size=1, opacity=0.45),
        points(WORLD, x[:, -1], height[:, -1], "endings", size=2.5),
    ]
    axes = Axis("x (m)", 0, right), Axis("Height (m)", -top, top)
    return Panel("The courtyard from above", *axes, layers, height=None)


def endings_and_guess(endings: Floats, guess: Floats, label: str) -> Panel:
    """Where balls ended, and one guess."""
    return near_post(
        "Many endings, one guess",
        cloud(WORLD, *seen_from_above(endings), "endings"),
        points(GUESS, *seen_from_above(guess), label, size=7),
    )


def height_by_aim(aims: Floats, heights: Floats, speeds: Floats, edge: float) -> Panel:
    """The ending height at a slow and at a fast speed, and the band at the slow one."""
    layers = [
        bars(GUIDE, -100 * edge, 100 * edge, -BAND, BAND, "the band", opacity=0.2),
        line(WORLD, 100 * aims, heights[0], f"{speeds[0]} m/s"),
        line(GUIDE, 100 * aims, heights[-1], f"{speeds[-1]} m/s"),
    ]
    return Panel("Nearly a step", Axis("Aim (cm)", -25, 25), _HEIGHT, layers)


def height_by_reading(training: Launches) -> Panel:
    """The data that a model learns from."""
    dots = cloud(WORLD, 100 * training.reading, training.height, "training launches")
    return Panel("What a model gets to see", READING, _HEIGHT, [dots])


def fitted_means(readings: Floats, guesses: Floats, truth: Floats) -> Panel:
    """Several fits' guesses `(fits, readings)` of the height, over the true mean."""
    x = 100 * readings
    each = strands(np.broadcast_to(x, guesses.shape)), strands(guesses)
    layers = [
        line(GUESS, *each, "each fit", size=1, dashed=False, opacity=0.7),
        line(WORLD, x, truth, "true mean", size=2.5),
    ]
    return Panel("The networks learnt the mean", READING, _HEIGHT, layers)


def reading_widget(
    readings: Floats, endings: Floats, guesses: Floats, depth: Floats, gap: Floats, up: Floats
) -> Widget:
    """Reading → endings `(readings, n, 2)`, the post and the network's guess."""
    panel = near_post(
        "Endings at this reading",
        cloud(WORLD, *seen_from_above(endings, "reading"), "endings"),
        points(GUESS, *seen_from_above(guesses, "reading"), "network", size=7),
    )
    where = [f"{d:.2f} m inside" if d > 0 else "outside" for d in depth]
    readouts = [
        Readout("Guessed height", "reading", guesses[:, 1] - CENTRE_LINE, "{:+.2f} m"),
        Readout("Guess and post", "reading", where),
        Readout("Nearest ending", "reading", gap, "{:.2f} m away"),
        Readout("True chance of up", "reading", up, "{:.0%}"),
    ]
    presets = {"Dead centre": {"reading": 0}, "Leaning": {"reading": 10}, "Clear": {"reading": 30}}
    return Widget([reading_control(readings)], [panel], readouts, presets)


def loss_widget(
    guesses: Floats, chance: Floats, losses: Sequence[Sequence[SquaredError]]
) -> Widget:
    """Chance and guess → the loss, split into its two terms."""
    variance = np.array([row[0].variance for row in losses])
    bias = np.array([[loss.squared_bias for loss in row] for row in losses])
    total = np.array([[loss.total for loss in row] for row in losses])
    floor = Over("chance", variance)
    layers = [
        area(WORLD, guesses, floor, 0, "variance"),
        area(GUESS, guesses, Over("chance", total), floor, "squared bias", opacity=0.45),
        points(MARK, Over("guess", guesses), Over("chance guess", total), "your guess", size=6),
    ]
    axes = Axis("Guess c (m)", guesses[0], guesses[-1]), Axis("Loss (m²)", 0, 8)
    return Widget(
        [
            Control("guess", "Guess c", guesses, 1.2, "{:+.1f} m"),
            Control("chance", "Chance of up, π", chance, 0.5, "{:.2f}"),
        ],
        [Panel("Expected squared error", *axes, layers)],
        [
            Readout("Variance", "chance", variance, "{:.2f} m²"),
            Readout("Squared bias", "chance guess", bias, "{:.2f} m²"),
            Readout("Loss", "chance guess", total, "{:.2f} m²"),
        ],
        {
            "Name a branch": {"guess": 1.2, "chance": 0.5},
            "Split the difference": {"guess": 0, "chance": 0.5},
            "No doubt": {"guess": 1.2, "chance": 1},
        },
    )
