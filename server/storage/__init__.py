"""Rooms and finished matches in SQLite, so that a restart loses nothing that a player was shown."""
