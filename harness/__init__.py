"""What drives servers and bots: scripts, the arena, load tests and the demo."""

__all__: list[str] = []
