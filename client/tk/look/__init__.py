"""Colours, fonts and everything drawn. No picture comes from a file, so all are crisp at any size."""
