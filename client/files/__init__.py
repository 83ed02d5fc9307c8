"""These modules keep a user's preferences, best times and seats in files."""
