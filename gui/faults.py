"""Keeps an unexpected error from ending the program."""

from collections.abc import Callable
from functools import partial, wraps
from typing import ParamSpec, TypeVar

from PySide6.QtCore import QTimer

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")


def _raise(error: Exception) -> None:
    raise error


def survivable(method: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
    """For an override that Qt calls while it paints or lays out, where PySide can crash on an exception.

    The error is raised again from the event loop, where it is safe to show a dialog.
    """

    @wraps(method)
    def guarded(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Value:
        try:
            return method(*arguments, **keywords)
        except Exception as error:
            QTimer.singleShot(0, partial(_raise, error))
            return None  # type: ignore[return-value]

    return guarded
