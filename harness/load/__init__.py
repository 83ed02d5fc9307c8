"""This internal package measures a server with bots on real connections, in worker processes."""
