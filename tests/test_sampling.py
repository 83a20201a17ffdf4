from itertools import accumulate

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from lessonlib.sampling import AliasTable, binary_search, counted_scan, expected_reads, scan
from tests.strategies import cdf_margin, distributions, generators

METHODS = [scan, binary_search, lambda p, u: counted_scan(p, u).index]


@given(distributions(40), st.floats(0, 1, exclude_max=True))
def test_every_method_finds_the_first_total_above_u(p, u):
    totals = list(accumulate(p))
    for value in [u, *(t for t in totals if t < 1)]:  # on an edge, too
        expected = next((i for i, t in enumerate(totals) if t > value), np.flatnonzero(p)[-1])
        assert [method(p, value) for method in METHODS] == [expected] * 3
        assert counted_scan(p, value).reads == expected + 1


@given(distributions())
def test_a_counted_scan_reads_the_expected_number(p):
    middles = (np.cumsum(p) - p / 2)[p > 0]
    assert expected_reads(p) == pytest.approx(
        p[p > 0] @ [counted_scan(p, u).reads for u in middles]
    )


@given(distributions(40), generators)
def test_alias_columns_add_up_to_p_and_draws_follow_it(p, rng):
    table = AliasTable.of(p)
    assert_allclose(
        (table.keep + np.bincount(table.alias, 1 - table.keep, len(p))) / len(p), p, atol=1e-12
    )
    counts = np.bincount(table.sample(20_000, rng=rng), minlength=len(p))
    assert abs(np.cumsum(counts / 20_000 - p)).max() < cdf_margin(20_000)
    assert not counts[p == 0].any()


@pytest.mark.parametrize("method", METHODS)
def test_awkward_inputs(method):
    assert method(np.full(3, 1 / 3, np.float32), 0.9) == 2
    assert method([0.1] * 10, np.nextafter(1, 0)) == 9
    assert method([0.1] * 10 + [0], np.nextafter(1, 0)) == 9
    assert method([0, 1], 0) == 1


def test_arrays_of_u_keep_their_shape(rng):
    p, u = rng.dirichlet(np.ones(1000)), rng.random((20, 30))
    assert np.array_equal(binary_search(p, u), scan(p, u))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("p", "u", "cause"),
    [
        ([0.5, 0.4], 0, "sum to 1"),
        ([1], 1, "below 1"),
        ([1], -0.1, "at least 0"),
        ([], 0, "empty"),
        ([2, -1], 0, "negative"),
    ],
)
def test_bad_input_is_refused(method, p, u, cause):
    with pytest.raises(ValueError, match=cause):
        method(p, u)
