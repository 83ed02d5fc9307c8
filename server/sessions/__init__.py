"""What lies between a transport and a room: a client's session, and who is let in."""
