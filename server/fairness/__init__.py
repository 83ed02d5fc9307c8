"""Each address's share of the server: time, workers, sockets, memory, rooms, bots and seats."""
