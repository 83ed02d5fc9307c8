"""A contest ranks a folder of entries. `entries` lists them, `run` plays, and `ranking` judges."""
