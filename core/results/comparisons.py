"""What a comparison of models comes to, in words."""

from core.analysis.study import Study
from core.comparison.models import Comparison, Difference
from core.comparison.standing import Standing, unalike_shares
from core.decisions.goal import in_a_sentence
from core.decisions.model import Model
from core.metrics.counts import leading_pair
from core.metrics.metric import Estimate, Undefined
from core.wording import counted, listed, p_value, percent, quoted

# What 1,000 resamples can show.
SMALLEST_RESAMPLED_P = 0.002


def standing_verdict(found: Standing | None, study: Study) -> str:
    if found is None:
        return "These models can't be compared on these rows."
    first, *others = study.models
    if all(one.original == first.name for one in others) and not first.binary.has_probabilities:
        return f"Recalibrating turns {quoted(first.name)} into probabilities, and makes it no better at ranking rows."
    on, best, rows = f"By {found.metric.label}", quoted(found.best), counted(study.evaluation.size)
    if found.same:
        texts = [f"{on}, {listed((found.best, *found.same))} are the same."]
        texts += [f"They can't be told from {listed(found.close, joiner='or')} on {rows}."] if found.close else []
        texts += [f"They are better than {listed(found.behind)}."] if found.behind else []
        texts += [f"Their lead over {listed(found.untested)} can't be tested."] if found.untested else []
        return " ".join(texts)
    if not (found.close or found.untested):
        return f"{on}, {best} is better than {listed(found.behind)}."
    if not (found.close or found.behind):
        return f"{on}, {best} comes first, but its lead over {listed(found.untested)} can't be tested on {rows}."
    texts = [f"{on}, {best} comes first"]
    texts[0] += f", but can't be told from {listed(found.close, joiner='or')} on {rows}." if found.close else "."
    texts += [f"{best} is better than {listed(found.behind)}."] if found.behind else []
    texts += [f"Its lead over {listed(found.untested)} can't be tested."] if found.untested else []
    return " ".join(texts)


def unalike_text(study: Study, model: Model) -> str:
    """Empty unless its cutoff and the first model's flag very different shares."""
    baseline = study.models[0]
    if not (shares := unalike_shares(baseline, model, study.ways)):
        return ""
    first, second = map(percent, shares)
    pair = ", ".join(map(in_a_sentence, leading_pair()))
    return (
        f"{quoted(baseline.name)} flags {first} of the rows and {quoted(model.name)} {second}, so verdicts on "
        f"{pair} and the like compare the cutoffs more than the models. Match them first (--match flagged)."
    )


def unalike_texts(study: Study) -> list[str]:
    return list(filter(None, (unalike_text(study, model) for model in study.models[1:])))


def p_text(difference: Difference, p: float) -> str:
    """A p-value that is only as small as the resamples could show is given as a bound."""
    if isinstance(difference.result, Estimate) and difference.result.p_value_is_bound:
        return f"< {max(p, SMALLEST_RESAMPLED_P):.3f}"
    return p_value(p)


def undefined_texts(comparison: Comparison) -> list[str]:
    """Why some differences are undefined, with a sentence for each reason."""
    labels: dict[str, list[str]] = {}
    for metric, difference in comparison.differences.items():
        if isinstance(difference.result, Undefined):
            labels.setdefault(difference.result.reason, []).append(metric.label)
    return [f"Undefined, because {reason}: {', '.join(own)}." for reason, own in labels.items()]
