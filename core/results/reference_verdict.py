"""What a comparison with the reference comes to: how good the model is, and how the cases have changed."""

from core.analysis.referring import drift_of
from core.analysis.restating import look_for_probabilities, with_probabilities
from core.analysis.study import Study
from core.comparison.drift import NOTABLE_INDEX
from core.comparison.movements import Movement
from core.decisions.model import Model
from core.metrics import counts
from core.metrics.metric import Estimate
from core.metrics.ranks import gini, ks, roc_auc
from core.metrics.rates import actual_rate, predicted_rate
from core.results.against_reference import move_text, score_shift, usable_reference
from core.results.figures import caveat, label_of, positive_in_words, value_text
from core.results.over_time import time_metric
from core.results.presenting import presenter
from core.results.rules.capacity import volume_text
from core.wording import fixed, percent, quoted
from core.words import by_words

_WENT = {"higher": "rose", "lower": "fell", "possibly higher": "may have risen", "possibly lower": "may have fallen"}


def _now_and_then(one: Movement) -> list[str]:
    precise = one.metric in (actual_rate, counts.flagged_share)
    return [value_text(one.metric, result, precise) for result in (one.after, one.before)]


def _quality_text(found: list[Movement], model: Model, study: Study) -> str:
    """About the figure that is followed over time. Others come up if they restate it, or tell another story."""
    first = next((one for one in found if one.metric is time_metric(study)), found[0])
    label, reference = label_of(first.metric, model.evaluation), usable_reference(study)
    assert reference
    if not isinstance(first.difference, Estimate):
        return f"{label} can't be compared. {caveat(first.difference)}"
    others = [one for one in found if one is not first and isinstance(one.difference, Estimate)]
    text = "{} is {}, against {} in {}: {}.".format(label, *_now_and_then(first), reference.name, first.verdict)
    alike = by_words((gini, ks), ()) if first.metric in (roc_auc, gini, ks) else ()
    told = [one for one in others if one.metric in alike]
    if first.verdict != "worse":
        leading = presenter(study).leading(model.evaluation)
        told += [one for one in others if one.metric in leading and one.verdict == "worse"]
    for one in told:
        verdict = f": {one.verdict}" * (one.verdict != first.verdict)
        text += " {} is {}, against {}{}.".format(label_of(one.metric, model.evaluation), *_now_and_then(one), verdict)
    return text


def _share_text(subject: str, one: Movement | None) -> str:
    if one is None or not isinstance(one.difference, Estimate):
        return ""
    now, then = _now_and_then(one)
    if went := _WENT.get(one.verdict):
        return f"{subject} {went} from {then} to {now}."
    return f"{subject} is {now}, against {then}{f': {one.verdict}' * (one.p_value is not None)}."


def stability_text(study: Study, model: Model) -> str:
    if not (shift := score_shift(study, model)):
        return ""
    how = "have shifted" if shift.changed else "may have shifted" if shift.psi >= NOTABLE_INDEX else "are stable"
    return f"The predictions in {quoted(shift.column)} {how} (population stability index {fixed(shift.psi)})."


def _unflagged_text(npv: Movement | None) -> str:
    """Such as the bad rate among those accepted, if it has clearly moved."""
    if not (npv and npv.verdict in ("better", "worse")):
        return ""
    then, now = (percent(1 - one.value, 1) for one in (npv.before, npv.after) if isinstance(one, Estimate))
    return f"Among the rows not flagged, it {'rose' if npv.verdict == 'worse' else 'fell'} from {then} to {now}."


def _promise_text(model: Model, study: Study) -> str:
    """Plain scores have no predicted rate in the table, though the file has their probabilities."""
    reference = usable_reference(study)
    earlier, twin = (reference.study, reference.twin(model)) if reference else (None, None)
    if not (earlier and twin and study.binary) or with_probabilities(model.binary) is model.binary:
        return ""
    look_for_probabilities(twin.evaluation, earlier.source.table, earlier.roles)
    sides = [with_probabilities(one.binary) for one in (twin, model)]
    if not all(one.has_probabilities for one in sides):
        return ""
    then, now = (value_text(predicted_rate, predicted_rate.overall(one), precise=True) for one in sides)
    return f"{quoted(sides[1].name)} predicted {then} for the reference, and {now} for these rows."


def _cases_text(found: list[Movement], model: Model, study: Study) -> str:
    by_metric = {one.metric: one for one in found}
    outcome = _share_text(f"The rate of {positive_in_words(study.roles)}", by_metric.get(actual_rate))
    if outcome:
        more = (_unflagged_text(by_metric.get(counts.npv)), _promise_text(model, study))
        outcome = " ".join(filter(None, (outcome, *more)))
    if not outcome and (shift := next((one for one in drift_of(study).shifts if one.is_outcome and one.changed), None)):
        outcome = f"In {quoted(shift.column)}, {move_text(shift)}."
    flagged = _share_text("The share flagged", by_metric.get(counts.flagged_share))
    twin = (reference := usable_reference(study)) and reference.twin(model)
    volume = volume_text(model.capacity, model.binary, twin.binary) if model.capacity and twin and twin.capacity else ""
    return " ".join(filter(None, (outcome, volume, flagged, stability_text(study, model))))


def reference_verdict(found: list[Movement], model: Model, study: Study) -> tuple[str, ...]:
    """At most two paragraphs."""
    if not found:
        return (f"The reference has no predictions of {quoted(model.name)}.",)
    return tuple(filter(None, (_quality_text(found, model, study), _cases_text(found, model, study))))
