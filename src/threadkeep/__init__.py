"""Long-term memory for AI assistants."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from threadkeep.engine.keep import Threadkeep

__all__ = ["Threadkeep"]


def __getattr__(name: str) -> object:
    # Loaded on demand, so that `threadkeep --help` does not wait for NumPy and SQLAlchemy.
    if name != "Threadkeep":
        raise AttributeError(f"module 'threadkeep' has no attribute {name!r}")
    from threadkeep.engine.keep import Threadkeep

    return Threadkeep
