"""What to know before trusting a cutoff: that it is only a start, or that its floor was barely met."""

from dataclasses import replace

from core.analysis.study import Study
from core.decisions.decision import How
from core.decisions.goal import FLAGGED, USUAL_CONFIDENCE, Goal, cutoff_metric, in_a_sentence
from core.decisions.model import Model
from core.evaluation.binary import Binary
from core.evaluation.cutoff_text import shown_cutoff
from core.metrics.catalog import measure
from core.metrics.metric import Effort, Estimate
from core.results.figures import full_text
from core.results.note import Note, Remedy
from core.wording import Advice, counted, quoted

# A first cutoff is of no use if it gives a class under this part of the rows that really are in it.
USELESS_SHARE = 0.1
FEWEST_IN_CLASS = 10


def first_cutoff_notes(study: Study) -> list[Note]:
    model = study.model
    if not (model.decision and model.decision.how is How.START and study.has_outcomes) or model.capacity:
        return []
    found, name = model.counts, quoted(model.binary.positive)
    if min(found.positives, found.negatives) <= 0 or model.evaluation.size < 2 * FEWEST_IN_CLASS:
        return []
    if found.tp + found.fp < USELESS_SHARE * found.positives:
        extent = "almost nothing" if found.tp + found.fp else "nothing"
    elif found.tn + found.fn < USELESS_SHARE * found.negatives:
        extent = "almost everything" if found.tn + found.fn else "everything"
    else:
        return []
    text = (
        f"The first cutoff, {shown_cutoff(model.cutoff, model.binary)}, predicts {name} for {extent}, so the figures "
        f"at it say little about the model. {Advice.FIND_CUTOFF} (--maximize balanced_accuracy)."
    )
    return [Note(text, Remedy.FIND, shown=True)]


def with_confidence(goal: Goal) -> Goal | None:
    """The same goal with floors that hold on new data, if that is on offer."""
    bounded = [condition for condition in goal.conditions if condition.key != FLAGGED]
    can_hold = bounded and all(condition.can_be_promised for condition in bounded)
    return replace(goal, confidence=USUAL_CONFIDENCE) if can_hold else None


def way_to_hold(can_be_promised: bool, model: Model) -> str:
    """For a floor that is only just met. Sampling weights allow no promise."""
    if can_be_promised and model.tuning.counted:
        return f"{Advice.CONFIDENCE} (--confidence 0.95)."
    return f"{Advice.MARGIN}."


def floor_caution(study: Study, model: Model) -> str:
    """Empty unless the search met a condition by less than chance could take away."""
    goal, found = study.analysis.goal, study.search_here(model)
    if not (goal and found and found.met and isinstance(tuning := model.tuning, Binary)) or goal.confidence:
        return ""
    shaky = []
    for condition in (one for one in goal.conditions if one.key != FLAGGED):
        result = (metric := cutoff_metric(condition.key)).measure(tuning, found.rule, Effort.FULL)
        if isinstance(result, Estimate) and (not result.interval or any(map(condition.shortfall, result.interval))):
            shaky.append(f"{'floor' if condition.at_least else 'ceiling'} on {in_a_sentence(metric)}")
    if not shaky:
        return ""
    way_out = way_to_hold(with_confidence(goal) is not None, model)
    risk = "one that is only just met holds only about half the time"
    return f"The {' and the '.join(shaky)} may fail on new data: {risk}. {way_out}"


def held_out_verdict(study: Study, model: Model) -> str:
    """What the cutoff does on the rows that had no part in choosing it, if some were set aside."""
    goal, found = study.analysis.goal, study.search_here(model)
    if not (goal and found and study.analysis.scenario.tune_on and found.met):
        return ""
    keys = dict.fromkeys((goal.maximize, *(one.key for one in goal.conditions if one.key != FLAGGED)))
    figures = measure(model.evaluation, found.rule, map(cutoff_metric, keys), Effort.FULL)
    parts = (f"{in_a_sentence(cutoff_metric(metric.key))} {full_text(metric, one)}" for metric, one in figures.items())
    return f"On the {counted(model.evaluation.size)} held out, the cutoff that was found gives {' and '.join(parts)}."
