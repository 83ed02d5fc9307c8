"""A seat in a room, without its screen."""
