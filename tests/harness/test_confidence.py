import pytest

from minepot.harness.confidence import rate_interval


@pytest.mark.parametrize(
    ("successes", "trials", "expected"),
    [(50, 100, (0.4038, 0.5962)), (0, 20, (0, 0.1611)), (20, 20, (0.8389, 1))],
)
def test_wilson_intervals(successes, trials, expected):
    assert rate_interval(successes, trials) == pytest.approx(expected, abs=1e-4)
