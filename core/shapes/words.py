"""What the name and the values of a column say about the rows that it tells apart."""

from collections.abc import Sequence
from enum import Enum, auto

from core.roles.names import name_of
from core.roles.vocabulary import Meaning, meaning_of, words


def _words(text: str) -> frozenset[str]:
    return frozenset(word for entry in text.split() for word in words(entry))


_MODELS = _words(
    "model models classifier clf algorithm algo method estimator learner regressor architecture arch checkpoint "
    "llm modelo modele modell modello algoritmo algorithme algorithmus algoritma metodo methode metoda модель "
    "алгоритм метод 模型 算法 モデル 모델"
)
_RUNS = _words("run task experiment exp dataset benchmark seed config target endpoint")
_PADDING = _words("name id type version key ml base eval")
_REPEATS = _words(
    "side eye eyes ear hand limb laterality breast kidney lung view visit timepoint wave session followup round "
    "repeat repeats repetition rep replicate replication resample iteration iter fold cv bootstrap split trial "
    "attempt measurement slice frame patch segment lead lag quarter lado ojo olho visita seite auge besuch "
    "wiederholung cote oeil visite"
)
_REPEAT_VALUES = _REPEATS | _words(
    "left right l r od os ou le re lt rt links rechts gauche droite izquierdo derecho pre post before after follow "
    "screening month months week weeks day days year years morning evening am pm train test val valid validation"
)
_COSTS = _words("latency ms seconds sec secs elapsed duration runtime tokens cost correct raw response reasoning")


class Kind(Enum):
    MODELS = auto()
    RUNS = auto()
    REPEATS = auto()
    UNKNOWN = auto()


def _names_only(name: str, wanted: frozenset[str]) -> bool:
    own = set(words(name))
    return bool(own & wanted) and own <= wanted | _PADDING


def share_of_methods(values: Sequence[str]) -> float:
    """The share of values such as "xgboost" and "RandomForest"."""
    return sum(name_of(value).says(Meaning.METHOD) for value in values) / len(values)


def kind_of(name: str, values: Sequence[str]) -> Kind:
    if _names_only(name, _MODELS):
        return Kind.MODELS
    repeats = sum(bool(_REPEAT_VALUES.intersection(words(value))) for value in values)
    if _REPEATS.intersection(words(name)) or name_of(name).says(Meaning.TIME):
        return Kind.REPEATS
    if share_of_methods(values) > 0.5 and not all("baseline" in words(value) for value in values):
        return Kind.MODELS
    if repeats * 2 >= len(values):
        return Kind.REPEATS
    return Kind.RUNS if _names_only(name, _RUNS) else Kind.UNKNOWN


def names_models(name: str) -> bool:
    return _names_only(name, _MODELS)


def is_about_a_prediction(column: str) -> bool:
    """Whether a model could have written it, as opposed to its being something that the model was given."""
    name = name_of(column)
    is_aside = any(word in _COSTS or meaning_of(word) & (Meaning.TIME | Meaning.IDENTIFIER) for word in name.words)
    return bool(name.prediction or name.is_derived or name.describes_a_score or is_aside)
