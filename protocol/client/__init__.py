"""One client's connection, its retries and its status."""
