"""Boards and the rules of revealing them. No I/O."""

from minepot.engine.cells import cell_name, parse_cell_name

__all__ = ["cell_name", "parse_cell_name"]
