"""What people play in: the Tk client and the terminal game."""

__all__: list[str] = []
