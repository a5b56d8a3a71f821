"""Plain or clinical names for the same figures.

The words in use belong to the context, as progress does, so that whatever writes a metric's name gets the right one.
Only texts of our own are worded. A user's column that is called "recall" never passes through here.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import StrEnum
from functools import cache
from typing import TypeVar

from core.wording import capitalised

Value = TypeVar("Value")


class Words(StrEnum):
    PLAIN = "plain"
    CLINICAL = "clinical"


_CLINICAL = {"recall": "sensitivity", "precision": "positive predictive value"}
# What may stand between braces in a template, with its plain and its clinical form.
_TERMS = {
    term: forms
    for plain, clinical in _CLINICAL.items()
    for term, forms in (
        (plain, (plain, clinical)),
        (capitalised(plain), (capitalised(plain), capitalised(clinical))),
        (f"other name of {plain}", (clinical, plain)),
    )
}
_TERMS["Precision, in short"] = ("Precision", "PPV")
# "Average positive predictive value" would be taken for the predictive value at the cutoff.
_TERMS["Average precision"] = ("Average precision", "PR AUC")
# What may be typed for a metric's key, whichever words are in use.
_KEYS = {"sensitivity": "recall", "ppv": "precision"}

_in_use: ContextVar[Words] = ContextVar("words", default=Words.PLAIN)


def key_for(typed: str) -> str:
    name, mark, average = typed.strip().lower().partition("_")
    return _KEYS.get(name, name) + mark + average


def use_words(words: Words) -> None:
    _in_use.set(words)


@contextmanager
def speaking(words: Words) -> Iterator[None]:
    token = _in_use.set(words)
    try:
        yield
    finally:
        _in_use.reset(token)


def by_words(plain: Value, clinical: Value) -> Value:
    return clinical if _in_use.get() is Words.CLINICAL else plain


@cache
def _both_ways(template: str) -> tuple[str, str]:
    plain, clinical = (template.format_map({term: forms[way] for term, forms in _TERMS.items()}) for way in (0, 1))
    return plain, clinical


def worded(template: str) -> str:
    """For a fixed text of our own, in which {recall}, {precision}, {Recall} and {Precision} stand for those names."""
    return by_words(*_both_ways(template))
