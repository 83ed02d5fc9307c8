"""Fails if a file is in a circle of imports, TYPE_CHECKING included.

Import-linter's own contract compares whole folders, and misses a circle through an `__init__.py`.
"""

import sys
from graphlib import CycleError, TopologicalSorter

import grimp

graph = grimp.build_graph("minepot", cache_dir=None)
importers = {module: graph.find_modules_that_directly_import(module) for module in graph.modules}
try:
    TopologicalSorter(importers).prepare()
except CycleError as error:
    sys.exit(f"A circle of imports: {' -> '.join(error.args[1])}")
print(f"None of {len(importers)} files is in a circle of imports.")
