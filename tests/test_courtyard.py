import math

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from lessonlib.courtyard import advance, advance_in_steps, depth_in_post
from tests.strategies import generators, reals

CORNERS = np.array([[3.8, 2.5], [4.4, 3.1], [5.0, 2.5], [4.4, 1.9]])


def distance_from_post(points):
    """The distance to the nearest edge, negative inside, worked out in the courtyard's own axes."""
    points = np.asarray(points)[..., None, :]
    edges = np.roll(CORNERS, -1, axis=0) - CORNERS
    along = np.clip(((points - CORNERS) * edges).sum(-1) / (edges**2).sum(-1), 0, 1)
    distance = np.linalg.norm(points - CORNERS - along[..., None] * edges, axis=-1).min(-1)
    return np.where(abs(points[..., 0, :] - [4.4, 2.5]).sum(-1) < 0.6, -distance, distance)


def random_balls(rng, n=300, speed=4.0):
    position = rng.uniform([0.1, 0.1], [7.9, 4.9], (n, 2))
    position = position[distance_from_post(position) > 0.1]
    return position, rng.normal(0, speed, position.shape)


@given(generators, reals(0, 10), st.sampled_from([0.5, 4, 50, 1e4]))
def test_a_ball_stays_clear_of_walls_and_post_and_never_speeds_up(rng, seconds, speed):
    position, velocity = random_balls(rng, speed=speed)
    after = advance(position, velocity, seconds)
    assert (distance_from_post(after.position) > 0.1 - 1e-9).all()
    assert (abs(after.position - [4, 2.5]) < np.array([3.9, 2.4]) + 1e-9).all()
    free = np.linalg.norm(velocity, axis=1) * math.exp(-0.35 * seconds)
    assert (np.linalg.norm(after.velocity, axis=1) <= free * (1 + 1e-12)).all()


@given(reals(0.1, 7.9), reals(0.1, 4.9), reals(-8, 8), reals(-8, 8), reals(0, 5))
def test_edge_cases_stay_legal(x, y, vx, vy, seconds):
    assume(distance_from_post([x, y]) >= 0.1)
    after = advance([x, y], [vx, vy], seconds)
    advance(after.position, after.velocity, 1.0)  # refuses an illegal ball
    assert distance_from_post(after.position) > 0.1 - 1e-9


@given(generators)
def test_the_courtyard_is_mirror_symmetric(rng):
    position, velocity = random_balls(rng)
    mirrored = advance(position * [1, -1] + [0, 5], velocity * [1, -1], 3)
    assert_allclose(
        mirrored.position * [1, -1] + [0, 5], advance(position, velocity, 3).position, atol=1e-7
    )


@given(generators, reals(0, 3), reals(0, 3))
def test_two_short_advances_equal_one_long(rng, first, second):
    position, velocity = random_balls(rng)
    middle = advance(position, velocity, first)
    twice, once = (
        advance(middle.position, middle.velocity, second),
        advance(position, velocity, first + second),
    )
    assert_allclose(twice.position, once.position, atol=1e-6)
    assert_allclose(twice.velocity, once.velocity, atol=1e-6)


def test_fine_steps_converge_to_the_exact_motion(rng):
    position, velocity = random_balls(rng, 500, speed=3)
    exact = advance(position, velocity, 2).position
    errors = [
        np.linalg.norm(advance_in_steps(position, velocity, 2, step).position - exact, axis=1)
        for step in (0.01, 0.001, 0.0002)
    ]
    assert errors[0].mean() > 5 * errors[1].mean() > 12 * errors[2].mean()
    assert np.quantile(errors[2], 0.99) < 0.01


def test_many_bounces_between_two_walls_follow_a_geometric_series():
    glide, x, speed = (1 - math.exp(-0.35 * 4)) / 0.35, 1.0, 5000.0
    while (flight := ((7.9 if speed > 0 else 0.1) - x) / speed) < glide:
        glide, x, speed = glide - flight, x + speed * flight, -0.9 * speed
    assert_allclose(advance([1, 1], [5000, 0], 4).position, [x + speed * glide, 1])


def test_a_ball_rolls_along_a_wall_and_into_a_corner():
    assert_allclose(advance([1, 0.1], [1, 0], 1).position, [1 + (1 - math.exp(-0.35)) / 0.35, 0.1])
    assert_allclose(advance([1, 1], [-3, -3], 1).velocity, 2.7 * math.exp(-0.35))


def test_large_batches_match_small_ones_and_inputs_are_left_alone(rng):
    position, velocity = random_balls(rng, 40_000)
    before = position.copy()
    together = advance(position, velocity, 3).position
    assert_allclose(together[-50:], advance(position[-50:], velocity[-50:], 3).position)
    assert_allclose(together[::997], advance(position[::997], velocity[::997], 3).position)
    assert (position == before).all()


def test_depth_is_taken_along_an_axis():
    assert_allclose(depth_in_post([[4.2, 2.6], [3.0, 2.5]]), [0.3, -0.8])


@pytest.mark.parametrize(
    ("position", "velocity", "seconds", "cause"),
    [
        ([4.4, 2.5], [1, 0], 1, "inside the post"),
        ([3.75, 2.5], [1, 0], 1, "inside the post"),
        ([0.05, 2], [1, 0], 1, "wall"),
        ([1, 4.95], [1, 0], 1, "wall"),
        ([1, np.nan], [1, 0], 1, "NaN"),
        ([1, 1, 1], [1, 0], 1, r"\(x, y\)"),
        ([[1, 1]] * 2, [[1, 0]] * 3, 1, "shapes"),
        ([1, 1], [1, 0], -1, "seconds"),
        ([1, 1], [1e200, 0], 1, "speed"),
    ],
)
def test_bad_balls_are_refused(position, velocity, seconds, cause):
    for move in advance, advance_in_steps:
        with pytest.raises(ValueError, match=cause):
            move(position, velocity, seconds)
