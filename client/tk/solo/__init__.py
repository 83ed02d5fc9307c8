"""Playing alone, in the window."""
