"""These modules run work outside the interface's thread, and bring the results back to it."""
