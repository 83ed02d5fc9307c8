"""The threads beside the interface's own, and how they reach it."""
