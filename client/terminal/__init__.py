"""This package shows the solo game and the odds in a terminal."""
