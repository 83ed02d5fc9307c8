"""The solo game and the odds map, in a terminal."""
