"""The open rooms, each on a clock, and the server's own bots."""
