"""Between a transport and a room: sessions, who is let in, and each address's share of the server."""

__all__: list[str] = []
