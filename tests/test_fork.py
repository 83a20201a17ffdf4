import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

from lessonlib.fork import Fork
from tests.strategies import SIGMAS, cdf_margin, reals

FORK = Fork()


@pytest.mark.parametrize(
    ("aim", "speed", "ending"),
    [
        (0, 2.4, (3.5033808, 2.5)),
        (0.01, 2.4, (3.5255548, 2.7251422)),
        (0.05, 2.3, (4.0174664, 3.3776130)),
        (0.1, 2.4, (4.6170048, 3.6491875)),
        (0.75, 2.4, (5.6661922, 3.25)),
        (1.0, 6.0, (2.9360674, 3.5)),
    ],
)
def test_reference_endings(aim, speed, ending):
    assert_allclose(FORK.ending(aim, speed), ending, atol=1e-6, rtol=0)
    assert_allclose(FORK.paths(aim, speed)[[0, -1]], [(0.5, 2.5 + aim), ending], atol=1e-6)


def test_reference_values():
    assert_allclose(100 * FORK.band_edge([2.3, 2.4, 2.5]), [6.428, 5.155, 4.473], atol=1e-3)
    assert_allclose(100 * Fork(0.02).band_edge([2.3, 2.4, 2.5]), [5.38, 4.25, 3.53], atol=0.01)
    assert_allclose([FORK.ambiguous_share(m) for m in (1, 10)], [0.6071, 0.2130], atol=5e-5)
    assert FORK.probability_up(0.2) == pytest.approx(0.95195384, abs=1e-8)
    assert FORK.height_mass(-0.55, 0.55, 0) == pytest.approx(0.2382, abs=2e-4)
    assert FORK.height_moments(0)[1] ** 0.5 == pytest.approx(0.9308, abs=1e-4)
    assert FORK.entropy() == pytest.approx(-0.016, abs=1e-3)


@given(reals(-0.6, 0.6), st.integers(1, 100))
def test_the_posterior_is_prior_times_likelihood(reading, m):
    aims = np.linspace(-1.5, 1.5, 30_001)
    product = stats.norm.pdf(aims, 0, 0.15) * stats.norm.pdf(reading, aims, 0.1 / m**0.5)
    product /= np.trapezoid(product, aims)
    assert_allclose(FORK.posterior(reading, m).pdf(aims), product, atol=1e-8)
    above = np.trapezoid(product[15_000:], aims[15_000:])
    assert FORK.probability_up(reading, m) == pytest.approx(above, abs=1e-5)


@pytest.mark.parametrize("m", [1, 10])
def test_launches_follow_their_laws(rng, m):
    n = 100_000
    launches = FORK.launch(n, rng=rng, n_readings=m)
    laws = [
        (launches.aim, stats.norm(0, 0.15)),
        (launches.speed, stats.uniform(2.3, 0.2)),
        (launches.reading - launches.aim, stats.norm(0, 0.1 / m**0.5)),
    ]
    assert all(stats.kstest(draws, law.cdf).statistic < cdf_margin(n) for draws, law in laws)
    assert ((launches.height > 0) == (launches.aim > 0)).all()


@pytest.mark.parametrize(("reading", "m"), [(0.12, 1), (-0.03, 10), (1.1, 1)])
def test_the_true_law_of_heights_matches_launches(rng, reading, m):
    n = 100_000
    height = FORK.launch_given(reading, n, rng=rng, n_readings=m).height
    for cut in -1.1, -0.3, 0.4, 0.9, 1.2:
        assert abs(FORK.height_mass(-3, cut, reading, m) - np.mean(height < cut)) < cdf_margin(n)
    mean, variance = FORK.height_moments(reading, m)
    assert abs(mean - height.mean()) < SIGMAS * (variance / n) ** 0.5
    assert variance == pytest.approx(height.var(), rel=0.05)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: FORK.ending(np.nan, 2.4), "aim must be finite"),
        (lambda: FORK.ending([0, 0], [1, 2, 3]), "shapes"),
        (lambda: FORK.ending(3, 2.4), "wall"),
        (lambda: FORK.ending(0, -1), "speed"),
        (lambda: FORK.probability_up(0, 0), "n_readings"),
        (lambda: FORK.launch(2.5, rng=np.random.default_rng()), "whole"),
        (lambda: FORK.launch(10**12, rng=np.random.default_rng()), "limit"),
        (lambda: FORK.height_density(5), "too far"),
        (lambda: FORK.height_mass(1, 0, 0), "low"),
        (lambda: FORK.band_edge(9), "speed"),
        (lambda: FORK.ambiguous_share(1, 0.7), "doubt"),
    ],
)
def test_bad_input_is_refused(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
