"""Long work says here how far it has come. Only the command line listens."""

from collections.abc import Callable
from contextvars import ContextVar

from fourfold._text import Text

listener: ContextVar[Callable[[Text, float | None], None] | None] = ContextVar(
    "listener", default=None
)


def announce(doing: Text, share: float | None = None) -> None:
    """Say what is being done and, if it is known, what share of it is finished."""
    if (hear := listener.get()) is not None:
        hear(doing, share)
