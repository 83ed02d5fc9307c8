"""These modules hold a visit to a room, and the parts of its page."""
