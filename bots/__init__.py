"""Strategies, and the bots that play them."""

from minepot.bots.strategy import Move, uses_odds

__all__ = ["Move", "uses_odds"]
