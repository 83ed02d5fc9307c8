"""A visit to a room, and its page."""
