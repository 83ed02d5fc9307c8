"""Sockets: listening, proxies, the framing of lines, HTTP and WebSocket, and unsent output."""
