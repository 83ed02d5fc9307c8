"""These give 95% confidence intervals, and write shares so that they do not mislead."""

from math import pow, sqrt
from statistics import NormalDist, fmean, variance

Z_95: float = NormalDist().inv_cdf(0.975)


def rate_interval(successes: float, trials: int) -> tuple[float, float]:
    """Return Wilson's interval for a success rate. Unlike the usual one, it holds near 0% and 100%."""
    centre = (successes + Z_95**2 / 2) / (trials + Z_95**2)
    margin = Z_95 * sqrt(successes * (trials - successes) / trials + Z_95**2 / 4) / (trials + Z_95**2)
    return (centre - margin if successes else 0.0), (centre + margin if successes < trials else 1.0)


def mean_interval(samples: list[int]) -> tuple[float, float]:
    """Return Student's interval for the mean of two or more samples."""
    mean, margin = fmean(samples), _student_t(len(samples) - 1) * sqrt(variance(samples) / len(samples))
    return mean - margin, mean + margin


def _student_t(freedom: int) -> float:
    """Return the 97.5th percentile to within 1%, from a table or else the Cornish-Fisher series."""
    terms: tuple[float, ...] = (
        Z_95,
        (Z_95**3 + Z_95) / 4,
        (5 * Z_95**5 + 16 * Z_95**3 + 3 * Z_95) / 96,
        (3 * Z_95**7 + 19 * Z_95**5 + 17 * Z_95**3 - 15 * Z_95) / 384,
    )
    if freedom <= 2:
        return {1: 12.706, 2: 4.303}[freedom]
    return sum(term / pow(freedom, power) for power, term in enumerate(terms))


def percent(share: float, decimals: int = 1) -> str:
    """Write a share as a percentage, which is 0 or 100 only if it is so exactly."""
    least = 0.01 / 10**decimals
    return f"{min(max(share, least), 1 - least) if 0 < share < 1 else share:.{decimals}%}"
