"""Finds charts by name."""

from dataclasses import replace

from core.analysis.study import Study
from core.analysis.style import MOST_PANELS
from core.charts import (
    breakdowns,
    by_cutoff,
    by_model,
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

OF_MODEL = "@"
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
        by_model,
        breakdowns,
        forecast,
        over_time,
        drift,
    )
]


def kinds_for(study: Study) -> list[ChartKind]:
    found = [kind for kind in KINDS.values() if kind.applies(study)]
    return sorted(found, key=lambda kind: _FAMILIES.index(kind.build.__module__))


def panels_for(study: Study) -> dict[str, ChartKind]:
    """The charts by name. With several models, each is followed by one for each model: roc@2 is the second's."""
    models = study.models[:MOST_PANELS] if len(study.models) > 1 else ()
    alone, found = [study.of_only(model.name) for model in models], list[ChartKind]()
    for kind in kinds_for(study):
        own = ((number, one.model.name) for number, one in enumerate(alone, start=1) if kind.applies(one))
        found += [kind, *(replace(kind, name=f"{kind.name}{OF_MODEL}{number}", model=name) for number, name in own)]
    return {kind.name: kind for kind in found}


def panels_of(study: Study) -> list[ChartKind]:
    """The saved figure's charts, without those that this data has no use for."""
    names = study.analysis.looks.style.panels
    offered = panels_for(study) if names else {}
    return [offered[name] for name in names if name in offered]


def figure_named(names: str, study: Study) -> list[ChartKind]:
    """One chart, several with commas between them, or the saved panels."""
    if names != "panels":
        return [kind_named(name.strip(), study) for name in names.split(",")]
    if not (kinds := panels_of(study)):
        raise InputError("No panels have been chosen for this file. Name their charts, as in --panels roc,scores.")
    return kinds


def kind_named(name: str, study: Study) -> ChartKind:
    if OF_MODEL in name and kind_named(name.partition(OF_MODEL)[0], study):
        if own := panels_for(study).get(name):
            return own
        raise InputError(f"There is no chart {quoted(name)}. After {OF_MODEL} comes the number of a compared model.")
    kind = KINDS.get(name)
    if kind and kind.applies(study):
        return kind
    cause = f"The chart {quoted(name)} needs {kind.needs}." if kind else f"There is no chart {quoted(name)}."
    raise InputError(
        f"{cause} The charts for this file are: {', '.join(one.name for one in kinds_for(study)) or 'none'}."
    )
