"""The room server."""

__all__: list[str] = []
