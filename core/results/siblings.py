"""Several targets, or several runs, in one table."""

from collections.abc import Sequence

import numpy as np

from core.analysis.siblings import Sibling
from core.analysis.study import Study
from core.evaluation.cutoff_text import shown_rule
from core.metrics import classes, counts
from core.metrics.catalog import Figures
from core.metrics.metric import Effort, Estimate, Metric, Undefined
from core.results.figures import value_text
from core.results.presenting import presenter
from core.results.sheet import Entry, Figure, Number, Sheet
from core.wording import quoted, without_flags

NO_F1 = Undefined("no label is actual or predicted in any row")
NO_INTERVAL = "none is offered for a figure over several labels"


def _shown_metrics(study: Study, most: int) -> list[Metric]:
    own = presenter(study)
    found = (*own.most_telling[:1], *own.headlines) if study.has_outcomes else ()
    # Beside a rare label, accuracy says the least.
    return [one for one in found if one.applies_to(study.evaluation) and one is not counts.accuracy][:most]


def overall_f1(targets: Sequence[Sibling]) -> dict[str, Estimate | Undefined]:
    """Over labels, by each one's first model at its own cutoff. Empty unless every target has two classes.

    A label that no row has or is given has no F1, and is left out of the mean.
    """
    studies = [one.study for one in targets if one.study and one.study.binary and one.study.roles.actual]
    if not studies or len(studies) < len(targets) or any(len(one.roles.classes) > 2 for one in studies):
        return {}
    found = [study.models[0].counts for study in studies]
    hits, misses = np.array([(2.0 * one.tp, one.fp + one.fn) for one in found]).T
    if not (occurs := hits + misses > 0).any():
        return {"f1_macro": NO_F1, "f1_micro": NO_F1}
    macro, micro = np.mean(hits[occurs] / (hits + misses)[occurs]), hits.sum() / (hits + misses).sum()
    return {
        "f1_macro": Estimate(float(macro), no_interval=NO_INTERVAL),
        "f1_micro": Estimate(float(micro), no_interval=NO_INTERVAL),
    }


def targets_text(targets: Sequence[Sibling]) -> str:
    if not (overall := overall_f1(targets)):
        return f"This table has {len(targets)} targets, each with predictions of its own."
    macro, micro = value_text(classes.f1_macro, overall["f1_macro"]), value_text(counts.f1, overall["f1_micro"])
    whose = " for each label's first model" * any(one.study and len(one.study.models) > 1 for one in targets)
    return (
        f"Across the {len(targets)} labels, F1{whose} is {macro} with every label counting the same (macro), "
        f"and {micro} with every decision counting the same (micro)."
    )


def runs_text(column: str) -> str:
    return f"The models in {quoted(column)} can't be paired case by case, so each is judged on its own rows."


def owners(siblings: Sequence[Sibling]) -> list[Sibling]:
    """The sibling that each row of the sheet is about."""
    return [one for one in siblings for _ in (one.study.models if one.study else [None])]


def siblings_sheet(heading: str, siblings: Sequence[Sibling], effort: Effort) -> Sheet:
    """A row for each model of each. A figure that is not one of its task's is left blank."""
    studies = [one.study for one in siblings if one.study]
    most = 4 if len({study.roles.task for study in studies}) == 1 else 2
    metrics = {metric.label: metric for study in studies for metric in _shown_metrics(study, most)}
    has_cutoffs, rows, tips = any(study.scored_models for study in studies), list[tuple[Entry, ...]](), list[str]()
    for sibling in siblings:
        if (study := sibling.study) is None:
            rows.append(
                (sibling.name, "(open it to see why there are no figures)", *[""] * (len(metrics) + has_cutoffs + 1))
            )
            tips.append(without_flags(sibling.obstacle))
            continue
        for model in study.models:
            own: Figures = model.figures(_shown_metrics(study, most), effort)
            figures = {metric.label: Figure(metric, result) for metric, result in own.items()}
            cutoff = [shown_rule(model.rule, model.binary) if model.decision else ""] * has_cutoffs
            size = Number(model.evaluation.size)
            rows.append((sibling.name, model.name, size, *cutoff, *(figures.get(label, "") for label in metrics)))
            tips.append(f"The positive class is {study.roles.positive}." if study.binary else "")
    return Sheet((heading, "Prediction", "Rows", *["Cutoff"] * has_cutoffs, *metrics), tuple(rows), tuple(tips))
