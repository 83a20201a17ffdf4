import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from lessonlib.relay import Relay, partial_correlation, residuals
from tests.strategies import generators, reals, vectors


@st.composite
def relays(draw):
    n = draw(st.integers(3, 6))
    return Relay(
        draw(vectors(reals(-1.5, 1.5), n - 1)), draw(vectors(reals(0.3, 2), n)), draw(reals(-1, 1))
    )


def covariance(relay):
    links = np.diag(relay.couplings, -1)
    links[-1, 0] += relay.direct
    inverse = np.linalg.inv(np.eye(len(links)) - links)
    return inverse @ np.diag(relay.delay_sds**2) @ inverse.T


def from_precision(cov):
    precision = np.linalg.inv(cov)
    return -precision[0, -1] / np.sqrt(precision[0, 0] * precision[-1, -1])


def test_reference_values():
    rho = Relay([0.8, 0.5], [1, 0.6, 1]).correlations()
    assert_allclose([rho[0, 1], rho[1, 2], rho[0, 2]], [0.8, 0.4472136, 0.35777088], atol=1e-8)


@given(relays(), generators)
def test_the_formulas_equal_the_covariance_matrixs(relay, rng):
    cov, last = covariance(relay), relay.runners - 1
    sds = np.sqrt(np.diag(cov))
    assert_allclose(relay.correlations(), cov / np.outer(sds, sds), atol=1e-10)
    assert relay.partial_correlation(0, last, range(1, last)) == pytest.approx(
        from_precision(cov), abs=1e-8
    )
    assert_allclose(
        np.cov(relay.sample(20_000, rng=rng).T) / np.outer(sds, sds),
        relay.correlations(),
        atol=0.065,
    )


@given(relays())
def test_without_a_direct_link_any_runner_between_screens_the_ends_off(relay):
    chain, last = Relay(relay.couplings, relay.delay_sds), relay.runners - 1
    assert chain.correlations()[0, last] == pytest.approx(
        np.diag(chain.correlations(), 1).prod(), abs=1e-12
    )
    assert abs(chain.partial_correlation(0, last, 1)) < 1e-12


@given(generators, st.integers(1, 3), st.sampled_from([1e-300, 1, 1e300]))
def test_the_sample_value_is_that_of_residuals_at_any_scale(rng, columns, scale):
    data = rng.normal(size=(40, columns + 2)) @ rng.normal(size=(columns + 2, columns + 2)) + 5
    data += rng.normal(size=data.shape)
    x, given_, y = data[:, 0], data[:, 1:-1], data[:, -1]
    expected = from_precision(np.cov(data.T))
    assert partial_correlation(scale * x, y / scale, given=scale * given_) == pytest.approx(
        expected, abs=1e-9
    )
    assert_allclose(
        np.cov(residuals(x, y, given_).T, ddof=0), [[1, expected], [expected, 1]], atol=1e-9
    )
    assert partial_correlation(x, y) == pytest.approx(np.corrcoef(x, y)[0, 1])


def test_offsets_repeats_and_constants_in_given_change_nothing(rng):
    x, y, z = rng.normal(size=(3, 3)) @ rng.normal(size=(3, 200))
    expected = partial_correlation(x, y, z)
    assert partial_correlation(x + 1e9, y, z - 1e9) == pytest.approx(expected, abs=1e-5)
    assert partial_correlation(
        x, y, np.column_stack([z, 3 * z + 100, np.full(200, 0.1)])
    ) == pytest.approx(expected)
    assert partial_correlation(x, z + 1e-9 * y, z) == pytest.approx(expected, abs=1e-4)


@given(generators, st.sampled_from([0, 7, 1e9]), st.sampled_from([5, 50, 20_000]))
def test_it_is_undefined_when_given_explains_y_wholly(rng, offset, n):
    x, a, b = rng.normal(size=(3, n))
    with pytest.raises(ValueError, match="undefined: given explains y"):
        partial_correlation(x, 0.3 * a - 2 * b + offset, given=np.column_stack([a + offset, b]))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: partial_correlation([1, 2, 3], [0.1] * 3), "y is constant"),
        (lambda: partial_correlation([1, 2, 3], [1, 2]), "lengths"),
        (lambda: partial_correlation([1, 2], [2, 1], [3, 5]), "undefined"),
        (lambda: partial_correlation([1, 2, 4], [2, 1, 7], [3, 5, 6]), "cases"),
        (lambda: Relay([1], [1, 1, 1]), "couplings"),
        (lambda: Relay([1], [1, 0]), "positive"),
        (lambda: Relay([1], [1, 1], direct=1), "3 runners"),
        (lambda: Relay([1], [1, 1]).partial_correlation(0, 1, 5), "runner"),
        (lambda: Relay([1e200] * 2, [1] * 3).correlations(), "overflow"),
    ],
)
def test_bad_input_is_refused(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_exact_correlations_survive_extreme_units():
    for scale in 1e-200, 1e200:
        relay = Relay([0.8, 0.5], scale * np.array([1, 0.6, 1]))
        assert relay.correlations()[0, 1] == pytest.approx(0.8)


def test_rounding_in_given_alone_does_not_pass_for_a_residual(rng):
    x, y = rng.normal(size=(2, 50))
    with pytest.raises(ValueError, match="explains y"):
        partial_correlation(x, y, given=y + 1e9)


def test_limits_on_runners():
    with pytest.raises(ValueError, match="runner"):
        Relay([1, 1], [1, 1, 1]).partial_correlation(0, 3, 1)
    with pytest.raises(ValueError, match="too large"):
        Relay(np.ones(10**6 - 1), np.ones(10**6)).correlations()
