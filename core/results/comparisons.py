"""What a comparison of models comes to: its sentences, its tables and its JSON."""

from functools import partial

from core.analysis.study import Study
from core.citing import Comparing, Method
from core.comparison.models import Change, Comparison, Difference
from core.comparison.standing import Standing, unalike_shares
from core.decisions.goal import in_a_sentence
from core.decisions.model import Model
from core.evaluation.base import UNKNOWN, Evaluation
from core.evaluation.binary import Binary
from core.inference.methods import CHOSEN_AGAIN, HOLM
from core.metrics.counts import leading_pair
from core.metrics.metric import Estimate, Undefined, Unit
from core.results.figures import caveat, explanation, label_of
from core.results.plain import Json, plain_number, plain_result
from core.results.sheet import Entry, Number, Sheet
from core.results.sheets import INTERVAL, gap_entries
from core.wording import Advice, capitalised, counted, listed, p_value, percent, quoted

# What 1,000 resamples can show.
SMALLEST_RESAMPLED_P = 0.002
_ONLY_P_IS_CORRECTED = (
    "Verdicts allow for the number of models compared (Holm). Intervals do not, so one that leaves out 0 can still be "
    "too close to call."
)
_CUTOFFS_VARY = (
    "The cutoffs were chosen from the data, so differences at a cutoff also allow for other data giving other cutoffs. "
    "That can make them less sure than each model's own interval suggests, which holds its cutoff fixed."
)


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


def unalike_text(study: Study, model: Model, baseline: Model | None = None) -> str:
    """Empty unless its cutoff and the baseline's, which is usually the first model, flag very different shares."""
    baseline = baseline or study.models[0]
    if not (shares := unalike_shares(baseline, model, study.ways)):
        return ""
    first, second = map(percent, shares)
    pair = ", ".join(map(in_a_sentence, leading_pair()))
    return (
        f"{quoted(baseline.name)} flags {first} of the rows and {quoted(model.name)} {second}, so verdicts on "
        f"{pair} and the like compare the cutoffs more than the models. {Advice.MATCH} (--match flagged)."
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


def comparison_verdict(comparison: Comparison, rows: float) -> str:
    """By the first metric that both models have."""
    difference = next((one for one in comparison.differences.values() if isinstance(one.result, Estimate)), None)
    if difference is None:
        return "These models can't be compared on these rows."
    model, baseline, on = quoted(comparison.model), quoted(comparison.baseline), difference.metric.label
    if difference.verdict in ("better", "worse", "higher", "lower"):
        return f"By {on}, {model} is {difference.verdict} than {baseline}."
    if difference.verdict == "not tested" and (reason := getattr(difference.result, "no_interval", None)):
        return f"By {on}, {model} and {baseline} are not tested: {reason}."
    on_rows = f" on {counted(rows)}" if difference.verdict == "too close to call" else ""
    return f"By {on}, {model} and {baseline} are {difference.verdict}{on_rows}."


def change_text(change: Change, evaluation: Binary) -> str:
    outcome = {
        1: f"really {quoted(evaluation.positive)}",
        0: f"really {quoted(evaluation.negative)}",
        UNKNOWN: "no outcome",
    }
    return f"{'newly' if change.newly_flagged else 'no longer'} flagged, {outcome[change.truth]}"


def swap_text(comparison: Comparison, evaluation: Binary) -> str:
    """Whether the rows that a model swaps in are more often positive than those that it swaps out."""
    shares = ((newly, share) for newly, share in comparison.positive_shares.items() if share is not None)
    parts = [f"{percent(share)} of the rows {'newly' if newly else 'no longer'} flagged" for newly, share in shares]
    if not parts:
        return ""
    at = f"At {percent(evaluation.prevalence, 4)} prevalence, " if evaluation.prevalence else ""
    return f"{at}{parts[0]} are really {quoted(evaluation.positive)}{''.join(f', against {one}' for one in parts[1:])}."


def _difference_entries(difference: Difference) -> tuple[Entry, ...]:
    """The difference, its interval and its p-value. A negligible one gets nothing that reads as proof of a gap."""
    metric, found = difference.metric, difference.result
    if not isinstance(found, Estimate):
        return "", "", ""
    if difference.is_negligible and found.value:
        return Number(found.value, lambda _: "≈ 0" + " points" * (metric.unit is Unit.SHARE)), "", ""
    return *gap_entries(metric, found), Number(difference.p_value_holm, partial(p_text, difference))


def _only_the_interval_decides(difference: Difference) -> bool:
    span = difference.result.interval if isinstance(difference.result, Estimate) else None
    return bool(span and span[0] * span[1] > 0 and difference.verdict == "too close to call")


def differences_sheet(comparison: Comparison, evaluation: Evaluation, corrected: bool) -> Sheet:
    rows, tips, used, note = list[tuple[Entry, ...]](), [], list[Method](), _ONLY_P_IS_CORRECTED * corrected
    needs_note = any(map(_only_the_interval_decides, comparison.differences.values()))
    for metric, difference in comparison.differences.items():
        if isinstance(found := difference.result, Estimate) and found.method:
            used += [Comparing.by(found.method, metric.label), *[HOLM] * corrected]
        rows.append((label_of(metric, evaluation), capitalised(difference.verdict), *_difference_entries(difference)))
        tips.append("\n".join(filter(None, (explanation(metric), caveat(difference.result), note))))
    headers = ("Figure", "Verdict", "Difference", INTERVAL, "p (Holm)" if corrected else "p")
    title = f"Differences: {quoted(comparison.model)} minus {quoted(comparison.baseline)}"
    notes = [_CUTOFFS_VARY] * any(one.after == CHOSEN_AGAIN.after for one in used) + [note] * needs_note
    return Sheet(headers, tuple(rows), tuple(tips), title, tuple(used), " ".join(notes).strip())


def changes_sheet(comparison: Comparison, evaluation: Binary) -> Sheet:
    rows = ((capitalised(change_text(change, evaluation)), Number(size)) for change, size in comparison.changes.items())
    title = f"Who changes from {quoted(comparison.baseline)} to {quoted(comparison.model)}"
    return Sheet(("Who changes", "Rows"), tuple(rows), title=title)


def plain_comparison(comparison: Comparison) -> Json:
    differences = {
        metric.key: plain_result(one.result) | {"p_value_holm": one.p_value_holm, "verdict": one.verdict}
        for metric, one in comparison.differences.items()
    }
    found: Json = {"baseline": comparison.baseline, "model": comparison.model, "differences": differences}
    if comparison.changes:
        changes: Json = {}
        for key, newly in (("newly_flagged", True), ("no_longer_flagged", False)):
            own = {change.truth: rows for change, rows in comparison.changes.items() if change.newly_flagged == newly}
            outcomes = {"positive": 1, "negative": 0, "no_outcome": UNKNOWN}
            by_outcome = {name: plain_number(own[truth]) for name, truth in outcomes.items()}
            changes |= {key: plain_number(sum(own.values())), f"{key}_by_outcome": by_outcome}
            changes[f"{key}_positive_share"] = comparison.positive_shares[newly]
        found["changes"] = changes
    return found
