# Pyright cannot follow zope interfaces, so it is told nothing of Twisted's. Mypy checks them, with mypy-zope.
from typing import Any

def __getattr__(name: str) -> Any: ...
