"""This package shows the solo game in the window."""
