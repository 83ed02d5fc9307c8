"""Strategies, and the bots that play them."""

__all__: list[str] = []
