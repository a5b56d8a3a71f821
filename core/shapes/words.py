"""What the name and the values of a column say about the rows that it tells apart."""

from collections.abc import Sequence
from enum import Enum, auto

from core.roles.class_names import answer_in
from core.roles.names import name_of
from core.roles.vocabulary import Meaning, meaning_of, words


class Kind(Enum):
    MODELS = auto()
    RUNS = auto()
    REPEATS = auto()
    UNKNOWN = auto()


def _holds(text: str, wanted: Meaning) -> bool:
    return any(meaning_of(word) & wanted for word in words(text))


def _names_only(name: str, wanted: Meaning) -> bool:
    return _holds(name, wanted) and all(meaning_of(word) & (wanted | Meaning.QUALIFIER) for word in words(name))


def share_of_methods(values: Sequence[str]) -> float:
    """The share of values such as "xgboost" and "RandomForest"."""
    return sum(name_of(value).says(Meaning.METHOD) for value in values) / len(values)


def names_the_outcome(value: str) -> bool:
    """As "actual" does among "arima" and "prophet"."""
    return name_of(value).says_only(Meaning.TRUTH) and answer_in(value) is None


def kind_of(name: str, values: Sequence[str]) -> Kind:
    is_beside_outcome = any(map(names_the_outcome, values)) and any(
        name_of(value).says(Meaning.PREDICTED | Meaning.METHOD) for value in values
    )
    if _names_only(name, Meaning.MODEL) or is_beside_outcome:
        return Kind.MODELS
    repeats = sum(_holds(value, Meaning.REPEAT | Meaning.OCCASION) for value in values)
    if _holds(name, Meaning.REPEAT) or name_of(name).says(Meaning.TIME):
        return Kind.REPEATS
    if share_of_methods(values) > 0.5 and not all("baseline" in words(value) for value in values):
        return Kind.MODELS
    if repeats * 2 >= len(values):
        return Kind.REPEATS
    return Kind.RUNS if _names_only(name, Meaning.RUN) else Kind.UNKNOWN


def names_models(name: str) -> bool:
    return _names_only(name, Meaning.MODEL)


def is_about_a_prediction(column: str) -> bool:
    """Whether a model could have written it, as opposed to its being something that the model was given."""
    name = name_of(column)
    is_aside = any(meaning_of(word) & (Meaning.BYPRODUCT | Meaning.TIME | Meaning.IDENTIFIER) for word in name.words)
    return bool(name.prediction or name.is_derived or name.describes_a_score or is_aside)
