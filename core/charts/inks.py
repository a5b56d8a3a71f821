"""Colours by meaning. The hues are Okabe and Ito's, which colour-blind eyes can tell apart."""

from dataclasses import dataclass

from core.analysis.study import Study
from core.evaluation.confusion import Cell


@dataclass(frozen=True)
class Ink:
    on_light: str
    on_dark: str


TEXT = Ink("#1c2128", "#e8eaed")
MUTED = Ink("#616973", "#a3aab3")
FAINT = Ink("#e4e7eb", "#363b42")
BLUE = Ink("#0072b2", "#56b4e9")
ORANGE = Ink("#d98e00", "#f0ad2e")
PURPLE = Ink("#c2609a", "#dd8fbb")
GREEN = Ink("#009e73", "#2fc59b")
RED = Ink("#d55e00", "#f58238")
REVIEW_INK = Ink("#5b4bb7", "#a89cf0")
HIGHLIGHT = Ink("#f0e442", "#f0e442")

CELL_INKS = {Cell.TP: BLUE, Cell.FP: ORANGE, Cell.FN: PURPLE, Cell.TN: GREEN}
_SERIES = (BLUE, RED, GREEN, PURPLE, ORANGE, REVIEW_INK, Ink("#7a5c3e", "#c9a27c"), MUTED)


def series_ink(place: int) -> Ink:
    return _SERIES[place % len(_SERIES)]


def model_inks(study: Study) -> dict[str, Ink]:
    """By the order of their columns in the table, so that a model keeps its colour whichever comes first or alone."""
    places = {name: place for place, name in enumerate(study.table.names)}
    models = sorted(study.roles.models, key=lambda model: places.get(model.listed[0], len(places)))
    return {model.name: series_ink(place) for place, model in enumerate(models)}


def own_ink(study: Study) -> Ink:
    """That of the model in focus."""
    return model_inks(study)[study.model.name]
