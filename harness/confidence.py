"""95% confidence intervals."""

from math import sqrt
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)


def rate_interval(successes: float, trials: int) -> tuple[float, float]:
    """Wilson's interval for a success rate. Unlike the usual one, it stays honest near 0% and 100%."""
    centre = (successes + _Z**2 / 2) / (trials + _Z**2)
    margin = _Z * sqrt(successes * (trials - successes) / trials + _Z**2 / 4) / (trials + _Z**2)
    return (centre - margin if successes else 0.0), (centre + margin if successes < trials else 1.0)
