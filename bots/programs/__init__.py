"""A bot can be a program of its own, in any language: a turn goes in on one line, and a move comes out."""
