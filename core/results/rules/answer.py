"""What the rule in use comes to, in a sentence or two."""

import math

from core.analysis.study import Study
from core.evaluation.cutoff_text import is_percent, spelled, top_in_words
from core.evaluation.rule import Zones
from core.metrics import counts
from core.results.code.raw_cutoff import on_raw_score
from core.results.figures import label_of
from core.results.presenting import presenter
from core.results.rules.capacity import all_periods
from core.results.rules.money import expected_text, value_of
from core.results.rules.zones import zones_verdict
from core.wording import amount, counted, quoted


def rule_answer(study: Study) -> str:
    model = study.model
    evaluation, found = model.binary, model.counts
    if isinstance(model.rule, Zones):
        return zones_verdict(model.rule, evaluation)
    if not study.has_outcomes:
        return f"{presenter(study).decision(model)}. {expected_text(model)}".strip()
    subject = f"The {top_in_words(model.capacity)}" if model.capacity else "This cutoff"
    pending = found.pending.fp if found.pending and evaluation.counted else model.rule.flagged_rows(evaluation)[2]
    flagged = counted(found.flagged) + f", {amount(pending)} with no outcome" * bool(pending)
    caught = f"{amount(found.tp)} of {amount(found.positives)} {quoted(evaluation.positive, 24)}"
    caught += f", with {counted(found.fp, 'false positive')}"
    text = f"{subject} flags {flagged}. {'It' if evaluation.counted else 'By weight, it'} catches {caught}."
    if model.capacity and found.flagged == model.capacity.top and evaluation.counted and not pending:
        text = f"Flagging the {top_in_words(model.capacity)} catches {caught}."
    if not model.capacity and (raw := on_raw_score(study, model, exactly=False)):
        cutoff = spelled(raw.cutoff, is_percent(raw.binary), 4)
        text += f" On {quoted(raw.name, 24)} itself, the cutoff is about {cutoff}."
    value = value_of(model.rule, evaluation)
    if not math.isfinite(value):
        return text
    total = counts.value.spell(value) + (all_periods(model.capacity, evaluation) if model.capacity else "")
    return f"{text} {label_of(counts.value, evaluation)}: {total}."
