"""These modules hold what the window knows of a room. None of them needs Tk."""
