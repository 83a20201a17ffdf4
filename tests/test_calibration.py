import math
from collections import defaultdict
from fractions import Fraction
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.isotonic import IsotonicRegression

from lessonlib.calibration import (
    brier_decomposition,
    calibration_test,
    noise_floor,
    reliability_table,
    simulate_ece,
)
from lessonlib.calibration import expected_calibration_error as ece
from lessonlib.figures.reliability import reliability_diagram
from tests.strategies import SIGMAS, generators

# Forecasts are typed decimals: round ones that tie, any others, and near-ties.
decimals = st.one_of(
    st.integers(0, 10).map(lambda i: Fraction(i, 10)),
    st.integers(0, 10**6).map(lambda i: Fraction(i, 10**6)),
    st.tuples(st.integers(1, 3), st.integers(-3, 3)).map(
        lambda t: Fraction(t[0], 4) + Fraction(t[1], 10**9)
    ),
)
bin_counts = st.integers(1, 12)


def cases(most):
    return st.lists(st.tuples(decimals, st.booleans()), min_size=1, max_size=most).map(
        lambda pairs: tuple(zip(*pairs, strict=True))
    )


def exact_ece(p, y, bins):
    miss = defaultdict(Fraction)
    for forecast, outcome in zip(p, y, strict=True):
        miss[max(math.ceil(forecast * bins), 1)] += outcome - forecast
    return sum(map(abs, miss.values())) / len(p)


def all_outcomes(p, bins):
    """Every way that the events could fall, with its chance and its ECE, in fractions."""
    for y in product([0, 1], repeat=len(p)):
        yield (
            y,
            math.prod(q if o else 1 - q for q, o in zip(p, y, strict=True)),
            exact_ece(p, y, bins),
        )


def simulated(p, bins, repeats, rng):
    member = np.maximum(np.ceil(p * bins), 1)[:, None] == np.arange(1, bins + 1)
    return abs(((rng.random((repeats, len(p))) < p) - p) @ member).sum(axis=1) / len(p)


@pytest.mark.parametrize(
    ("p", "bins", "y", "expected"),
    [
        ([0.3], 1, [1], (0.7, 0.42, 0.3)),
        ([0.2, 0.5, 0.9], 1, [0, 0, 1], (0.2, 0.20666667, 0.54)),
        (
            [0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9],
            2,
            [1, 1, 0, 1, 0, 1, 0, 1],
            (0.375, 0.1512, 0.04818384),
        ),
    ],
)
def test_reference_values(p, bins, y, expected):
    result = calibration_test(p, y, bins)
    assert_allclose([result.ece, result.floor], expected[:2], atol=1e-8)
    assert expected[2] <= result.p_value <= expected[2] + 0.005


def test_the_reference_floor():
    p = stats.norm.cdf(1.5 * stats.norm.ppf((np.arange(2000) + 0.5) / 2000))
    assert noise_floor(p, 8) == pytest.approx(0.01786715, abs=1e-8)


@given(cases(40), bin_counts)
def test_ece_is_exact_and_lies_between_its_bounds(case, bins):
    p, y = np.array(case, float)
    assert ece(p, y, bins) == pytest.approx(float(exact_ece(*case, bins)), abs=1e-14)
    chain = [abs(y.mean() - p.mean()), ece(p, y, bins), ece(p, y, 2 * bins), abs(y - p).mean()]
    assert (np.diff(chain) > -1e-14).all()


@given(cases(9), bin_counts)
def test_the_floor_and_p_value_match_enumeration(case, bins):
    outcomes, observed = list(all_outcomes(case[0], bins)), exact_ece(*case, bins)
    result = calibration_test(*np.array(case, float), bins)
    assert result.floor == pytest.approx(
        float(sum(chance * e for _, chance, e in outcomes)), abs=1e-12
    )
    exact = sum(chance for _, chance, e in outcomes if e >= observed)
    assert exact <= result.p_value <= exact + 0.005


@settings(max_examples=15)
@given(cases(5), bin_counts)
def test_the_p_value_is_valid(case, bins):
    p = np.array(case[0], float)
    results = [
        (calibration_test(p, y, bins).p_value, chance)
        for y, chance, _ in all_outcomes(case[0], bins)
    ]
    for alpha, _ in results:
        assert sum(chance for value, chance in results if value <= alpha) <= alpha


@settings(max_examples=12)
@given(
    generators, st.integers(20, 300), st.sampled_from([1, 3, 10, 40]), st.sampled_from([0.1, 1, 5])
)
def test_the_floor_and_p_value_match_simulation(rng, n, bins, shape):
    p, repeats = rng.beta(shape, shape, n), 40_000
    null, result = simulated(p, bins, repeats, rng), calibration_test(p, rng.random(n) < p, bins)
    assert abs(result.floor - null.mean()) < SIGMAS * null.std() / repeats**0.5
    assert result.floor == noise_floor(p, bins) <= 0.5 * (bins / n) ** 0.5
    margin = SIGMAS * 0.5 / repeats**0.5
    assert -margin < result.p_value - np.mean(null >= result.ece - 1e-13) < margin + 0.005
    drawn = simulate_ece(p, repeats, bins, rng=rng)
    assert abs(drawn.mean() - result.floor) < SIGMAS * drawn.std() / repeats**0.5


@pytest.mark.parametrize(
    ("n", "p"), [(2000, 1e-5), (10**6, 0.5), (10**6, 1e-9), (300_000, 0.999), (5000, 0.3)]
)
def test_equal_forecasts_follow_the_binomial_law(n, p):
    k = np.arange(n + 1)
    chance, miss = stats.binom.pmf(k, n, p), abs(k - n * p)
    events = int(n * p + 1.5 * (n * p * (1 - p)) ** 0.5) + 1
    result = calibration_test(np.full(n, p), k[:-1] < events)
    assert result.floor == pytest.approx(chance @ miss / n, rel=1e-7)
    exact = chance[miss >= miss[events] - 1e-7].sum()
    assert exact <= result.p_value <= exact + 0.005


def test_three_large_bins_match_a_direct_convolution():
    sizes, forecasts, events = [700, 450, 333], [0.113, 0.52, 0.871], [88, 225, 296]
    total, chance = np.zeros(1), np.ones(1)
    for n, p, seen in zip(sizes, forecasts, events, strict=True):
        k = np.arange(int(n * p) - 70, int(n * p) + 70)
        total = np.add.outer(total, abs(k - n * p) - abs(seen - n * p)).ravel()
        chance = np.outer(chance, stats.binom.pmf(k, n, p)).ravel()
    y = np.concatenate([np.arange(n) < seen for n, seen in zip(sizes, events, strict=True)])
    exact = chance[total > -1e-9].sum()
    assert exact <= calibration_test(np.repeat(forecasts, sizes), y).p_value <= exact + 0.005


def test_a_likely_outcome_among_many_rare_bins(rng):
    p = (np.arange(30) + rng.random(30)) / 1000  # seeing no event is the smallest possible miss
    assert calibration_test(p, np.zeros(30), 1000).p_value == 1
    assert calibration_test([0, 1], [1, 0]).p_value < 1e-9
    assert calibration_test([0, 1], [0, 1]).p_value == 1


@given(cases(40))
def test_the_brier_terms_add_up_and_match_a_peer(case):
    p, y = np.array(case, float)
    split = brier_decomposition(p, y)
    relabelled = IsotonicRegression().fit_transform(stats.rankdata(p), y)
    assert split.score == pytest.approx(np.mean((p - y) ** 2), abs=1e-12)
    assert split.miscalibration == pytest.approx(
        split.score - np.mean((relabelled - y) ** 2), abs=1e-12
    )
    assert split.score == pytest.approx(
        split.miscalibration - split.discrimination + split.uncertainty, abs=1e-12
    )
    assert split.uncertainty == pytest.approx(y.var(), abs=1e-12)
    assert min(split.miscalibration, split.discrimination) >= 0


def test_awkward_values():
    assert ece([0, 0, 0.7, 0.7], [1, 0, 1, 1], 5) == pytest.approx(0.4)
    assert ece([0.85, 0.85, 1, 1], [1, 1, 1, 0], 5) == pytest.approx(0.175)
    assert brier_decomposition([0.9, 0.6], [1, 1]).score == pytest.approx(0.085)
    assert brier_decomposition([0.2, 0.2, 0.2, 0.6], [1, 1, 0, 0]).miscalibration == pytest.approx(
        0.17
    )
    assert brier_decomposition([-0.0, 0.0, 1], [0, 1, 1]).discrimination == pytest.approx(
        2 / 9 - 1 / 6
    )


@pytest.mark.parametrize("dtype", [np.float64, np.float32, np.float16])
@pytest.mark.parametrize("bins", [3, 7, 10, 20, 49, 100])
def test_a_value_typed_as_an_edge_is_on_it(dtype, bins):
    p = (np.arange(1, bins + 1) / bins).astype(dtype)
    assert reliability_table(p, np.ones(bins), bins).counts.tolist() == [1] * bins
    above = np.nextafter(p[:-1], dtype(2))
    assert reliability_table(above, np.ones(bins - 1), bins).counts.tolist() == [0] + [1] * (
        bins - 1
    )


@pytest.mark.parametrize(
    "form",
    [
        tuple,
        pd.Series,
        pd.DataFrame,
        lambda v: pd.Series(v, dtype=object),
        lambda v: pd.Series(v).convert_dtypes(),
        lambda v: np.array(v, np.float32),
        lambda v: np.array(v)[:, None],
        lambda v: np.array(v, ">f8"),
        lambda v: np.array(v, np.uint8 if v[0] == 1 else float),
        lambda v: np.array(v, bool if v[0] == 1 else np.longdouble),
    ],
)
def test_every_form_gives_the_same_answer(form):
    p, y = [0.25, 0.3], [1, 0]
    assert ece(form(p), form(y)) == pytest.approx(0.225)
    assert calibration_test(form(p), y).floor == pytest.approx(noise_floor(p))
    assert brier_decomposition(form(p), form(y)).score == pytest.approx(0.32625)


@pytest.mark.parametrize(
    "function", [ece, calibration_test, brier_decomposition, reliability_table]
)
@pytest.mark.parametrize(
    ("p", "y", "cause"),
    [
        ([0.5, 0.5], [-1, 1], "0 or 1.*-1"),
        ([0.5, 0.5], [0.5, 1], "0 or 1.*0.5"),
        ([0.5, 0.5], ["yes", "no"], "strings"),
        ([0.5, 0.5], pd.Series(["1", "0"]), "strings"),
        ([0.5, np.nan], [0, 1], "NaN at index 1"),
        ([0.5, 0.5], [0, np.nan], "NaN"),
        ([0.5, None], [0, 1], "missing"),
        (np.ma.array([0.5, 0.5], mask=[0, 1]), [0, 1], "masked"),
        ([30, 70], [0, 1], "percentages"),
        ([-0.1, 0.5], [0, 1], "between 0 and 1"),
        ([0.5], [0, 1], "lengths"),
        ([], [], "empty"),
        ([[0.2, 0.8], [0.5, 0.5]], [0, 1], "column"),
        ([0.5j], [1], "real"),
        (np.broadcast_to(0.5, 10**9), [1], "limit"),
        ([0.5], np.broadcast_to(1, 10**11), "lengths"),
    ],
)
def test_bad_input_is_refused(function, p, y, cause):
    with pytest.raises(ValueError, match=cause):
        function(p, y)


@pytest.mark.parametrize("bins", [0, 2.5, True, "10", 10**9])
def test_bad_bins_are_refused(bins):
    with pytest.raises(ValueError, match="bins"):
        ece([0.5], [1], bins)


def test_many_forecasts_match_a_plain_sum(rng):
    p, y = rng.random(100_001), rng.random(100_001) < 0.4
    expected = sum(abs((y - p)[(p > i / 10) & (p <= (i + 1) / 10)].sum()) for i in range(10))
    assert ece(p, y) == pytest.approx(expected / len(p))


def test_the_table_keeps_its_counts_and_its_band_is_binomial():
    table = reliability_table([0.2] * 100 + [0.9], [1] * 30 + [0] * 71, bins=4)
    assert table.counts.tolist() == [100, 0, 0, 1]
    assert_allclose(table.observed, [0.3, np.nan, np.nan, 0])
    assert_allclose(table.forecast, [0.2, np.nan, np.nan, 0.9])
    assert_allclose(
        [table.chance_low[0], table.chance_high[0]], stats.binom.ppf([0.05, 0.95], 100, 0.2) / 100
    )


def test_the_diagram_draws_on_the_callers_axes():
    ax = Figure().subplots()
    reliability_diagram([0.2, 0.4, 0.9], [0, 1, 1], bins=2, ax=ax)
    assert_allclose(ax.lines[-1].get_xydata(), [[0.3, 0.5], [0.9, 1]])
    assert [text.get_text() for text in ax.texts] == ["2", "1"]


def test_the_result_reads_as_a_verdict():
    assert "are miscalibrated" in str(calibration_test([0.1] * 50, [1] * 50))
    assert "Chance could explain that (p = 0.3)" in str(calibration_test([0.3], [1]))


def test_the_floor_of_minute_forecasts_keeps_its_digits():
    assert noise_floor(np.full(5000, 1e-18)) == pytest.approx(2e-18, rel=1e-6, abs=0)
