"""This package holds what an operator sees and sets: options, logs, metrics and the admin port."""
