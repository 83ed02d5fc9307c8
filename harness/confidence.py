"""95% confidence intervals."""

from math import sqrt
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)


def rate_interval(successes: float, trials: int) -> tuple[float, float]:
    """Wilson's interval for a success rate. Unlike the usual one, it stays honest near 0% and 100%."""
    centre = (successes + _Z**2 / 2) / (trials + _Z**2)
    margin = _Z * sqrt(successes * (trials - successes) / trials + _Z**2 / 4) / (trials + _Z**2)
    return (centre - margin if successes else 0.0), (centre + margin if successes < trials else 1.0)


def mean_interval(mean: float, variance: float, samples: int) -> tuple[float, float]:
    """Student's interval for the mean of two or more samples."""
    margin = _student_t(samples - 1) * sqrt(variance / samples)
    return mean - margin, mean + margin


def _student_t(freedom: int) -> float:
    """The 97.5th percentile to within 1%: the first two from a table, then the Cornish-Fisher series."""
    terms = (
        _Z,
        (_Z**3 + _Z) / 4,
        (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96,
        (3 * _Z**7 + 19 * _Z**5 + 17 * _Z**3 - 15 * _Z) / 384,
    )
    return {1: 12.706, 2: 4.303}.get(freedom) or sum(
        term / freedom**power for power, term in enumerate(terms)
    )
