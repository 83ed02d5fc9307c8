"""The files that a user's preferences, best times and seats are kept in."""
