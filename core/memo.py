"""Remembers results on the frozen object that they belong to."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Generic, TypeVar
from weakref import WeakKeyDictionary

Owner = TypeVar("Owner")
Value = TypeVar("Value")


class once(Generic[Value]):
    """Like `functools.cached_property`, which on Python 3.11 shares one lock between all instances.

    With that lock, the window would wait whenever background work was filling in the same property.
    """

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> Value:
        value = instance.__dict__[self._compute.__name__] = self._compute(instance)
        return value


def once_each(compute: Callable[[Owner], Value]) -> Callable[[Owner], Value]:
    """As `once`, for a function of a column or a table. A result is kept for as long as that is."""
    known = WeakKeyDictionary[Owner, Value]()

    @wraps(compute)
    def remembered(owner: Owner) -> Value:
        if owner not in known:
            known[owner] = compute(owner)
        return known[owner]

    return remembered
