"""Bots that are programs of their own, in any language: a turn goes in on one line, and a move comes out."""
