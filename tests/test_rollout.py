import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from lessonlib.bayesnet import BayesNet
from lessonlib.fitting import Recipe
from lessonlib.fork import Fork
from lessonlib.novelty import chance_of_leaving
from lessonlib.predictors import fit_least_squares, fit_mixture_network
from lessonlib.rollout import (
    JoltedCourtyard,
    crps_by_step,
    drawn_step,
    error_bound,
    imagine,
    in_post,
    mean_step,
    off_data,
    roll_out,
    transitions,
    trusted_horizon,
)
from lessonlib.tables import kl_divergence, total_variation
from tests.strategies import SIGMAS, generators, mixtures, reals


def walk(states, rng):
    return rng.normal(states + 1, 0.5)


@given(generators, reals(0, 2), reals(0.001, 0.1), st.integers(1, 15))
def test_state_error_obeys_its_bound_and_can_reach_it(rng, stretch, epsilon, k):
    def error(f, slip, starts):
        paths = [
            roll_out(step, starts, k, rng=rng)
            for step in (lambda s, _: f(s), lambda s, _: f(s) + slip(s))
        ]
        return abs(paths[1] - paths[0])[:, -1].max()

    bound = error_bound(epsilon, stretch, k)
    assert (
        error(lambda s: stretch * np.sin(s), lambda s: epsilon * np.cos(5 * s), rng.normal(size=50))
        <= bound + 1e-9
    )
    assert error(lambda s: stretch * s, lambda s: epsilon, [0.0]) == pytest.approx(bound)


@given(generators, st.integers(1, 6), reals(0, 1))
def test_path_distances_obey_the_chain_rule_and_the_coupling_bound(rng, k, blend):
    world = rng.dirichlet(np.ones(3), 3)
    model = (1 - blend) * world + blend * rng.dirichlet(np.ones(3), 3)
    p, q = (
        BayesNet({0: ([], t[0])} | {i: ([i - 1], t) for i in range(1, k)}).joint_table()
        for t in (world, model)
    )
    epsilon = abs(world - model).sum(axis=1).max() / 2
    end = total_variation(*(t.reshape(-1, 3).sum(axis=0) for t in (p, q)))
    assert end - 1e-12 <= total_variation(p, q) <= chance_of_leaving(epsilon, k) + 1e-12
    visits = sum(np.linalg.matrix_power(world, i)[0] for i in range(k))
    assert kl_divergence(p, q) == pytest.approx(
        visits @ (world * np.log(world / model)).sum(axis=1), abs=1e-10
    )


@given(mixtures(), generators)
def test_a_perfect_sampler_has_twice_the_squared_error_of_the_mean(m, rng):
    def step(states, rng):
        return states + m.sample(len(states), rng=rng)[:, None]

    real = roll_out(step, np.zeros(10_000), 2, rng=rng)
    errors = (imagine(step, real, 1, rng=rng)[0] - real)[:, -1, 0] ** 2
    assert abs(errors.mean() - 2 * (2 * m.var())) < SIGMAS * errors.std() / 100


@pytest.mark.parametrize(
    ("every", "expected"),
    [(None, [0, 1, 2, 3, 4, 5]), (2, [0, 1, 2, 1, 2, 1]), (1, [0, 1, 1, 1, 1, 1])],
)
def test_looking_again_restarts_from_the_truth(every, expected, rng):
    real = 10 * rng.normal(size=(3, 1, 1)) + np.arange(6)[:, None]
    imagined = imagine(lambda s, _: s + 2, real, 4, rng=rng, look_every=every)
    assert_allclose(
        imagined - real, np.broadcast_to(np.array(expected)[:, None], (4, 3, 6, 1)), atol=1e-12
    )
    assert_allclose(crps_by_step(imagined, real), expected, atol=1e-12)


def test_learnt_steps_follow_a_random_walk(rng):
    x, y = transitions(roll_out(walk, rng.normal(size=300), 5, rng=rng))
    recipe, starts = Recipe(penalty=20), np.zeros(5000)
    mean = roll_out(mean_step(fit_least_squares(x, y, rng=rng, recipe=recipe)), starts, 4, rng=rng)[
        :, -1
    ]
    drawn = roll_out(
        drawn_step(fit_mixture_network(x, y, 1, rng=rng, recipe=recipe)), starts, 4, rng=rng
    )[:, -1]
    assert_allclose([mean.mean(), mean.std(), drawn.mean(), drawn.std()], [4, 0, 4, 1], atol=0.3)


def test_without_jolts_the_world_is_the_fork_and_jolts_have_their_size(rng):
    calm = JoltedCourtyard(0.4, 0)
    starts = calm.starts(20_000, rng=rng)
    paths = roll_out(calm.step, starts, 10, rng=rng)
    assert_allclose(paths[:, -1, :2], Fork().ending(starts[:, 1] - 2.5, starts[:, 2]), atol=1e-8)
    kicks = (JoltedCourtyard(0.4, 0.1).step(starts, rng) - paths[:, 1])[:, 2:] / np.exp(-0.35 * 0.4)
    assert_allclose(kicks.std(axis=0), 0.1, rtol=0.035)


def test_flags_for_each_state():
    paths = [[[4.4, 2.5], [3.0, 2.5], [3.85, 2.5]]]
    assert in_post(paths).tolist() == [[True, False, True]]
    assert off_data(paths, [[[0, 0], [3.0, 2.6]]], 0.2).tolist() == [[True, False, True]]


def test_the_horizon_is_the_first_crossing():
    assert trusted_horizon([0, 0.4, 0.1, 0.5], 0.3, 2) == pytest.approx(1.5)
    assert trusted_horizon([0, 0.1, 0.2], 0.3, 2) == 4
    assert trusted_horizon([0.5, 0.6], 0.3, 2) == 0


def test_a_step_that_edits_its_input_does_not_rewrite_the_past(rng):
    assert roll_out(lambda s, _: np.add(s, 1, out=s), [0.0], 2, rng=rng).ravel().tolist() == [
        0,
        1,
        2,
    ]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda rng: roll_out(lambda s, _: s * np.nan, [1], 2, rng=rng), "step's output"),
        (lambda rng: roll_out(lambda s, _: s[:, 0], [1], 2, rng=rng), "shape"),
        (lambda rng: roll_out(walk, [1], 10**12, rng=rng), "too large"),
        (lambda rng: imagine(walk, [[1, 2]], 2, rng=rng), "shape"),
        (lambda rng: JoltedCourtyard(0), "seconds"),
    ],
)
def test_bad_input_is_refused(call, cause, rng):
    with pytest.raises(ValueError, match=cause):
        call(rng)
