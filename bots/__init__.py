"""This package holds strategies, and the bots that play them."""

from .strategy import Move, uses_odds

__all__ = ["Move", "uses_odds"]
