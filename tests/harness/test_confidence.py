import pytest

from minepot.harness.confidence import _student_t, mean_interval, percent, rate_interval


@pytest.mark.parametrize(
    ("successes", "trials", "expected"),
    [(50, 100, (0.4038, 0.5962)), (0, 20, (0, 0.1611)), (20, 20, (0.8389, 1))],
)
def test_wilson_intervals(successes, trials, expected):
    assert rate_interval(successes, trials) == pytest.approx(expected, abs=1e-4)


def test_the_interval_of_the_mean_is_students():
    assert mean_interval([2, 4, 4, 4, 5, 5, 7, 9]) == pytest.approx((3.2125, 6.7875), abs=0.002)
    table = {1: 12.706, 2: 4.303, 3: 3.182, 5: 2.571, 30: 2.042, 1000: 1.962}
    assert {freedom: _student_t(freedom) for freedom in table} == pytest.approx(table, rel=0.01)


def test_a_share_is_never_rounded_to_none_or_all():
    assert [percent(share, 0) for share in (0, 0.004, 0.5, 0.996, 1)] == ["0%", "1%", "50%", "99%", "100%"]
