"""The line protocol: messages, their codec, a client's view of a room, and its connection."""

__all__: list[str] = []
