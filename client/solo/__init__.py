"""This package holds what solo play in the window and in the terminal share, around the engine."""
