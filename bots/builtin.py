"""These strategies ship with Minepot, and a server runs no others."""

from .expert import Expert
from .simple import casual, random_strategy
from .strategy import Strategy, uses_odds

DEFAULT_STRATEGY = "random"
STRATEGIES: dict[str, Strategy] = {"random": random_strategy, "casual": casual, "expert": uses_odds(Expert)}
