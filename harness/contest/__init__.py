"""A contest between a folder of entries. `entries` finds them, `run` plays, and `ranking` judges."""
