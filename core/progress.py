"""Lets slow work report how far it is, and be cancelled, without knowing who listens."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[float | None], None]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


class Cancelled(BaseException):
    """Raised by a listener to stop the work. Not an `Exception`, so no handler mistakes it for a fault."""


def checkpoint(share_done: float | None = None) -> None:
    if listener := _listener.get():
        listener(share_done)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def stretch(start: float, end: float) -> Iterator[None]:
    """For one step of many: its own progress is reported as this stretch of the whole."""
    outer = _listener.get() or (lambda _: None)
    with listening(lambda share: outer(None if share is None else start + share * (end - start))):
        yield
