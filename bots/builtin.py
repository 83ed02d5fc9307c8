"""The strategies that ship with Minepot: the only ones that a server will run."""

from minepot.bots.expert import Expert
from minepot.bots.simple import casual, random_strategy
from minepot.bots.strategy import Strategy, uses_odds

DEFAULT_STRATEGY = "random"
STRATEGIES: dict[str, Strategy] = {"random": random_strategy, "casual": casual, "expert": uses_odds(Expert)}
