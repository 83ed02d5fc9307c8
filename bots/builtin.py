"""The strategies that ship with Minepot: the only ones that a server will run."""

from .expert import Expert
from .simple import casual, random_strategy
from .strategy import Strategy, uses_odds

DEFAULT_STRATEGY = "random"
STRATEGIES: dict[str, Strategy] = {"random": random_strategy, "casual": casual, "expert": uses_odds(Expert)}
