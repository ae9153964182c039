"""Long-term memory for AI assistants."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from threadkeep.client import Client
    from threadkeep.engine.keep import Threadkeep

__all__ = ["Client", "Threadkeep"]

_HOMES = {"Client": "threadkeep.client", "Threadkeep": "threadkeep.engine.keep"}


def __getattr__(name: str) -> object:
    # Loaded on demand, so that `threadkeep --help` does not wait for NumPy and SQLAlchemy.
    if name not in _HOMES:
        raise AttributeError(f"module 'threadkeep' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
