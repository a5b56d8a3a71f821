"""The figures beside the reference's, and what has moved since."""

from collections.abc import Sequence

from core import wording
from core.analysis.referring import Reference, drift_of, reference_of
from core.analysis.study import Study
from core.citing import Method
from core.comparison.drift import NOTABLE_INDEX, Drift, Shift
from core.comparison.movements import Movement, movements
from core.decisions.model import Model
from core.evaluation.scope import FILTERED_OUT, NO_OUTCOME
from core.inference.estimate import SIGNIFICANCE
from core.inference.methods import HOLM, HOMOGENEITY, UNPAIRED
from core.inference.sampling import has_streaks
from core.metrics import counts, ranks
from core.metrics.metric import Effort, Estimate, Metric, Unit
from core.metrics.probability import brier
from core.metrics.rates import actual_rate, predicted_rate
from core.results.figures import caveat, explanation, label_of
from core.results.left_out import reason_text
from core.results.over_time import time_metric, time_metrics
from core.results.plain import Json, plain_result
from core.results.results import Results
from core.results.sheet import Entry, Figure, Number, Sheet
from core.results.sheets import INTERVAL, gap_entries
from core.wording import capitalised, counted, fixed, joined, listed, lowered, number, percent, quoted, shortened

MOST_NAMED = 6
HOW_TO_READ = (
    "The population stability index (PSI) is 0 when both sides are spread alike. Under 0.1 is usually called stable, "
    f"and over 0.25 a large shift. A column has changed if its index is {NOTABLE_INDEX} or more, and beyond chance "
    "for this number of columns. The index hardly feels a small share, so the outcome and missing values are also "
    "judged as rates. A change of season counts too."
)
IN_SHORT = (
    f"PSI is the population stability index. From {NOTABLE_INDEX} it is a change, if p rules out chance. "
    "The outcome and missing values are also judged as rates."
)
LARGE_INDEX = 0.25
# They rise or fall with the rate of positives, whatever the model does.
_TIED_TO_THE_RATE = (counts.precision, counts.npv, counts.accuracy, counts.f1, ranks.average_precision, brier)
_RATE_MOVED = "The actual rate has changed, which by itself moves {}, so a change there is not called better or worse."
_STABILITY = Method(
    "Drift was measured by the population stability index, on the reference's tenths for numbers. A column counted "
    f"as changed if its test was significant at the 5% level and its index was at least {NOTABLE_INDEX}, or else "
    "the rate of an outcome had moved by a tenth, or that of missing values had doubled or halved"
)


def usable_reference(study: Study) -> Reference | None:
    reference = reference_of(study)
    return reference if reference and reference.study else None


def has_both_outcomes(study: Study) -> bool:
    reference = usable_reference(study)
    return bool(study.has_outcomes and reference and reference.study and reference.study.has_outcomes)


def reference_text(study: Study, named: bool = True) -> str:
    """What the reference is, which of its rows count, and where it was taken otherwise than the open data."""
    reference = usable_reference(study)
    assert reference and reference.study
    own, scope = reference.study, reference.study.prepared.scope
    unsaid = {FILTERED_OUT, *[NO_OUTCOME] * (not own.has_outcomes)}
    rows = counted(scope.used if own.has_outcomes else scope.left_out.get(NO_OUTCOME, 0))
    reasons = (reason_text(reason, size) for reason, size in scope.left_out.items() if reason not in unsaid)
    subject = f"The reference is {reference.name}" if named else "In the reference"
    text = f"{subject}: {' · '.join((f'{rows} used', *reasons))}."
    if own.roles.time and any(has_streaks(model.evaluation) for model in own.models):
        text += f" Its errors seem to run in streaks along {quoted(own.roles.time)}, which widens its intervals."
    return " ".join((text, *reference.notes))


def reference_method(study: Study) -> Method:
    reference = usable_reference(study)
    assert reference
    return Method(f"The rows were compared with a reference, {reference.name}, under the same rule")


def telling_metrics(study: Study) -> list[Metric]:
    """The figure that the verdict is about comes first. Of two classes' many figures, most only restate these."""
    offered = time_metrics(study)
    of_the_rule = (counts.value, counts.flagged_share, *counts.leading_pair(), counts.npv)
    ranking = (ranks.roc_auc, ranks.gini, ranks.ks)
    main = (*ranking, actual_rate, predicted_rate, *of_the_rule, ranks.average_precision, brier)
    return [one for one in dict.fromkeys((time_metric(study), *(main if study.binary else offered))) if one in offered]


def movements_of(results: Results, model: Model) -> list[Movement]:
    """There are none for a model that the reference lacks."""
    reference = usable_reference(results.study)
    twin = reference and reference.twin(model)
    if not (twin and has_both_outcomes(results.study)):
        return []
    every = dict.fromkeys((*telling_metrics(results.study), *time_metrics(results.study)))
    return movements(twin, model, results.asked or list(every), results.effort)


def _difference_entries(one: Movement) -> tuple[Entry, ...]:
    if not isinstance(found := one.difference, Estimate):
        return "", "", ""
    return *gap_entries(one.metric, found), Number(found.p_value, wording.p_value)


def _tied_to_the_rate(found: list[Movement]) -> list[Movement]:
    """Those that have moved, if the actual rate has too."""
    moved = [one for one in found if one.p_value is not None and one.p_value < SIGNIFICANCE]
    has_rate = any(one.metric is actual_rate for one in moved)
    return [one for one in moved if has_rate and one.metric in _TIED_TO_THE_RATE]


def verdict_word(one: Movement, found: list[Movement]) -> str:
    if one in _tied_to_the_rate(found) and isinstance(one.difference, Estimate):
        return capitalised("possibly " * one.is_doubtful + ("higher" if one.difference.value > 0 else "lower"))
    return capitalised(one.verdict)


def movements_sheet(found: list[Movement], model: Model, effort: Effort, only: Sequence[Metric] = ()) -> Sheet:
    rows, tips = list[tuple[Entry, ...]](), []
    doubt = f"passes its own test, but of the {len(found)} figures that were tested one often does by luck."
    shown = [one for one in found if one.metric in only or not only]
    tied = [one for one in _tied_to_the_rate(found) if one in shown]
    excuse = _RATE_MOVED.format(joined(lowered(one.metric.label) for one in tied)) * bool(tied)
    for one in shown:
        figures = (Figure(one.metric, side, precise=one.metric.unit is Unit.SHARE) for side in (one.before, one.after))
        verdict = verdict_word(one, found) if effort is Effort.FULL else ""
        rows.append((label_of(one.metric, model.evaluation), *figures, verdict, *_difference_entries(one)))
        remarks = (explanation(one.metric), caveat(one.difference), f"It {doubt}" * one.is_doubtful)
        tips.append("\n".join(filter(None, (*remarks, excuse * (one in tied)))))
    headers = ("Figure", "Reference", "These rows", "Verdict", "Difference", INTERVAL, "p")
    used = (UNPAIRED, *[HOLM] * (len(found) > 1)) if any(one.p_value is not None for one in found) else ()
    note = f"“Possibly” marks a figure that {doubt}" * any(one.is_doubtful for one in shown)
    note = f"{excuse} {note}".strip()
    return Sheet(headers, tuple(rows), tuple(tips), f"{quoted(model.name)} against the reference", used, note)


def reference_sheet(results: Results, model: Model | None = None) -> Sheet:
    """For the model in focus, unless another is given."""
    model, shown = model or results.study.model, results.asked or telling_metrics(results.study)
    return movements_sheet(movements_of(results, model), model, results.effort, shown)


def flagged_text(study: Study) -> str:
    """What the rule does on each side, which is all that can be told without outcomes."""
    reference = usable_reference(study)
    twin = reference.twin(study.model) if reference and study.binary else None
    shares = [one.figure(counts.flagged_share, Effort.NONE) for one in (study.model, twin)] if twin else []
    texts = [percent(one.value, 1) for one in shares if isinstance(one, Estimate)]
    return "The model flags {} of the rows, against {} in the reference.".format(*texts) if len(texts) == 2 else ""


def _change_word(shift: Shift) -> str:
    if shift.changed:
        rate = "Rate changed" if shift.is_outcome else "Blanks changed"
        word = rate if shift.psi < NOTABLE_INDEX else "Changed" + " a lot" * (shift.psi > LARGE_INDEX)
        return word + " (seasonal?)" * shift.wanders
    if not shift.is_large:
        return "Small shift" if shift.is_outcome and shift.is_beyond_chance else "Stable"
    return "Too few clusters to tell" if shift.p_value is None else "Could be chance"


def _largest_move(shift: Shift) -> tuple[str, str, str]:
    """A rate that moved, or else the bin that did by the most points. Of a gain and an equal loss, it is the gain."""
    gains = shift.current - shift.reference
    at = int((abs(gains) + 1e-9 * gains).argmax()) if shift.moved_rate is None else shift.moved_rate
    return shift.bins[at], percent(shift.reference[at]), percent(shift.current[at])


def _move_cell(shift: Shift) -> str:
    name, then, now = _largest_move(shift)
    return f"{shortened(name, 30)}: {then} → {now}" * bool(shift.psi)


def move_text(shift: Shift) -> str:
    name, then, now = _largest_move(shift)
    text = f"{quoted(name)} went from {then} of the rows to {now}"
    if len(set(medians := [number(one, 3) for one in shift.medians])) == 2:
        way = "rose" if shift.medians[1] > shift.medians[0] else "fell"
        return f"the median {way} from {medians[0]} to {medians[1]}, and {text}"
    return text


def drift_text(drift: Drift) -> str:
    changed = [one for one in drift.shifts if one.changed]
    unsure = [one.column for one in drift.shifts if not one.changed and one.is_large]
    if changed:
        first = sorted(changed, key=lambda one: not one.is_outcome)
        names, top = listed((one.column for one in first), MOST_NAMED + (len(first) == MOST_NAMED + 1)), changed[0]
        lead = f"{names} has changed:" if len(changed) == 1 else f"{names} have changed. In {quoted(top.column)},"
        return f"{lead} {move_text(top)}."
    if unsure:
        return f"No column has clearly changed. There are too few rows to tell for {listed(unsure, MOST_NAMED)}."
    return f"No column has changed much: each has a stability index under {NOTABLE_INDEX}."


def seasons_text(drift: Drift) -> str:
    names = listed((one.column for one in drift.shifts if one.changed and one.wanders), MOST_NAMED)
    return f"Within the reference, {names} also moved over time, so the change may be seasonal." * bool(names)


def passed_over_text(drift: Drift) -> str:
    reasons = (f"{listed(names, MOST_NAMED)} ({reason})" for reason, names in drift.passed_over.items())
    return f"Not compared: {'; '.join(reasons)}." * bool(drift.passed_over)


def drift_sheet(results: Results) -> Sheet:
    rows = tuple(
        (
            one.column,
            Number(one.psi, "{:.3f}".format),
            _change_word(one),
            Number(one.p_value_holm, wording.p_value),
            _move_cell(one),
        )
        for one in drift_of(results.study).shifts
    )
    headers = ("Column", "PSI", "Verdict", "p (Holm)", "Largest move")
    title = "What moved since the reference"
    return Sheet(headers, rows, (HOW_TO_READ,) * len(rows), title, (_STABILITY, HOMOGENEITY, HOLM))


def score_shift(study: Study, model: Model) -> Shift | None:
    """That of the column that the model wrote, if it wrote just one."""
    own = next((one.columns for one in study.models if one.name == model.original), model.columns)
    return next((one for one in drift_of(study).shifts if one.column == (own.score or own.label)), None)


def shown_shift(study: Study) -> Shift:
    """The column that was picked, or else the prediction if that has changed, or the one that moved most."""
    shifts, own = drift_of(study).shifts, score_shift(study, study.model)
    picked = study.table.find(study.analysis.looks.drift_column or "")
    usual = own if own and own.changed else shifts[0]
    return next((one for one in shifts if picked and one.column == picked.name), usual)


def shift_text(shift: Shift) -> str:
    return f"PSI {fixed(shift.psi)}: {_change_word(shift).lower()}"


def plain_movements(found: list[Movement]) -> Json:
    return {
        one.metric.key: plain_result(one.difference) | {"p_value_holm": one.p_value_holm, "verdict": one.verdict}
        for one in found
    }


def plain_drift(drift: Drift) -> list[Json]:
    return [
        {"column": one.column, "psi": one.psi, "changed": one.changed}
        | {"p_value": one.p_value, "p_value_holm": one.p_value_holm}
        | {
            "bins": [
                {"value": name, "reference": then, "current": now}
                for name, then, now in zip(one.bins, one.reference.tolist(), one.current.tolist(), strict=True)
            ]
        }
        for one in drift.shifts
    ]
