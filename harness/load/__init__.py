"""`minepot load`: bots on real connections, in worker processes, measuring a server. Internal."""
