"""Finds charts by name."""

from core.analysis.study import Study
from core.charts import (
    breakdowns,
    by_cutoff,
    calibration,
    confusion,
    curves,
    drift,
    forecast,
    intervals,
    misses,
    over_time,
    regression,
)
from core.charts.chart import KINDS, ChartKind
from core.problems import InputError
from core.wording import quoted

_FAMILIES = [
    module.__name__
    for module in (
        confusion,
        curves,
        by_cutoff,
        calibration,
        regression,
        intervals,
        misses,
        breakdowns,
        forecast,
        over_time,
        drift,
    )
]


def kinds_for(study: Study) -> list[ChartKind]:
    found = [kind for kind in KINDS.values() if kind.applies(study)]
    return sorted(found, key=lambda kind: _FAMILIES.index(kind.build.__module__))


def panels_of(study: Study) -> list[ChartKind]:
    """The saved figure's charts, without those that this data has no use for."""
    return [KINDS[name] for name in study.analysis.looks.style.panels if name in KINDS and KINDS[name].applies(study)]


def figure_named(names: str, study: Study) -> list[ChartKind]:
    """One chart, several with commas between them, or the saved panels."""
    if names != "panels":
        return [kind_named(name.strip(), study) for name in names.split(",")]
    if not (kinds := panels_of(study)):
        raise InputError("No panels have been chosen for this file. Name their charts, as in --panels roc,scores.")
    return kinds


def kind_named(name: str, study: Study) -> ChartKind:
    kind = KINDS.get(name)
    if kind and kind.applies(study):
        return kind
    cause = f"The chart {quoted(name)} needs {kind.needs}." if kind else f"There is no chart {quoted(name)}."
    raise InputError(
        f"{cause} The charts for this file are: {', '.join(one.name for one in kinds_for(study)) or 'none'}."
    )
