"""What a review zone comes to: the three zones' rows, and how much is decided without review."""

import math
from dataclasses import dataclass
from functools import partial
from itertools import combinations

from core.analysis.study import Study
from core.decisions.goal import clause_of, cutoff_metric
from core.decisions.model import Model
from core.evaluation.binary import Binary
from core.evaluation.cutoff_text import shown_cutoff, signs_of
from core.evaluation.rule import ZONES, Rule, Zone, Zones
from core.metrics import counts
from core.metrics.metric import Effort, Estimate, Result, Undefined
from core.results.figures import at_prevalence, caveat, full_text
from core.results.note import Note
from core.results.plain import Json, plain_number, plain_result
from core.results.rules.cautions import way_to_hold
from core.results.rules.goals import broken_clause
from core.results.rules.second_cutoff import at_second_cutoff, has_review
from core.results.sheet import Entry, Figure, Number, Sheet
from core.wording import amount, counted, money, percent, quoted
from core.words import by_words

REVIEW = "Review"


def review_label(evaluation: Binary) -> str:
    """The prediction of a row under review. It never passes for one of the classes."""
    taken = {evaluation.positive.casefold(), evaluation.negative.casefold()}
    return next(label for label in (REVIEW, "Review zone", "In the review zone") if label.casefold() not in taken)


def prediction_labels(model: Model) -> dict[Zone, str]:
    """What the model's rule can predict, in the order of the grid."""
    evaluation = model.binary
    reviewed = {Zone.REVIEW: review_label(evaluation)} if has_review(model) else {}
    return {Zone.POSITIVE: evaluation.positive, **reviewed, Zone.NEGATIVE: evaluation.negative}


def outcomes_by_zone(rule: Rule, evaluation: Binary) -> dict[Zone, tuple[float, float]]:
    """The actual positives and negatives of each."""
    inner = rule.counts(evaluation)
    outer = rule.with_review.counts(evaluation) if isinstance(rule, Zones) else inner
    return {
        Zone.POSITIVE: (inner.tp, inner.fp),
        Zone.REVIEW: (outer.tp - inner.tp, outer.fp - inner.fp),
        Zone.NEGATIVE: (outer.fn, outer.tn),
    }


def zone_name(zone: Zone, evaluation: Binary) -> str:
    if zone is Zone.REVIEW:
        return review_label(evaluation)
    return f"Predicted {quoted(evaluation.positive if zone is Zone.POSITIVE else evaluation.negative, 24)}"


def name_among_zones(zone: Zone, evaluation: Binary) -> str:
    """Where there are three."""
    return by_words(zone_name(zone, evaluation), ("Ruled out", "Ruled in", review_label(evaluation))[zone])


@dataclass(frozen=True)
class Batch:
    """The rows that a rule flags. `share` is that of the positives among those that are `judged`, with an outcome.

    Sampling weights bear on the share alone.
    """

    rows: float
    judged: float
    positives: float
    share: Result

    @staticmethod
    def of(rule: Rule, evaluation: Binary, effort: Effort) -> "Batch":
        found = rule.counts(evaluation)
        positives, negatives = (found.tp, found.fp) if evaluation.counted else rule.flagged_rows(evaluation)[:2]
        share = counts.precision.measure_counts(evaluation, rule, found, effort)
        share = share if positives + negatives else Undefined("no row here has an outcome")
        return Batch(float(found.flagged), float(positives + negatives), float(positives), share)

    def entries(self, evaluation: Binary) -> tuple[Entry, ...]:
        if not evaluation.size:
            return (Number(self.rows),)
        among = f" of {amount(self.judged)}" * bool(len(evaluation.ranking.unknown))
        positives = Number(self.positives, lambda value: amount(value) + among)
        return Number(self.rows), positives, Figure(counts.precision, self.share)

    @staticmethod
    def headers(evaluation: Binary) -> tuple[str, ...]:
        if not evaluation.size:
            return ("Rows",)
        stated = f" {at_prevalence(evaluation.prevalence)}" if evaluation.prevalence else " (95% interval)"
        share = "Share" if evaluation.counted else "Weighted share"
        return "Rows", f"Really {quoted(evaluation.positive, 12)}", share + stated

    def plain(self, with_outcomes: bool) -> Json:
        known = {"positives": plain_number(self.positives), "positive_share": plain_result(self.share)}
        return {"rows": plain_number(self.rows)} | (known if with_outcomes else {})


def zones_of(rule: Zones, evaluation: Binary, effort: Effort) -> dict[Zone, Batch]:
    return {zone: Batch.of(rule.band(zone, evaluation), evaluation, effort) for zone in ZONES}


def review_phrase(rule: Zones, evaluation: Binary) -> str:
    rows = rule.band(Zone.REVIEW, evaluation).counts(evaluation).flagged
    return f"{counted(rows)} to review (score {_scores_in(Zone.REVIEW, rule, evaluation)})"


def zones_verdict(rule: Zones, evaluation: Binary) -> str:
    """How much is decided without review, and how well."""
    reviewed = rule.band(Zone.REVIEW, evaluation).counts(evaluation)
    everyone = evaluation.at(evaluation.oriented(-math.inf)).flagged
    share, of_what = reviewed.flagged / everyone if everyone else 0.0, "the rows"
    inner, outer = evaluation.in_use(rule.cutoff), evaluation.in_use(rule.review_from)
    if evaluation.size and (evaluation.prevalence or not evaluation.counted) and math.isfinite(inner.total):
        share = (outer.tp + outer.fp - inner.tp - inner.fp) / inner.total
        of_what = f"cases {at_prevalence(evaluation.prevalence)}" if evaluation.prevalence else "the weight"
    decided = by_words("decided without review", "ruled in or ruled out")
    text = f"{percent(1 - share)} of {of_what} {'is' if of_what == 'the weight' else 'are'} {decided}"
    right, wrong = inner.tp + outer.tn, inner.fp + outer.fn
    if not right + wrong > 0:
        return f"{text}, and {counted(reviewed.flagged)} must be reviewed."
    missed, alarms = evaluation.at(rule.review_from), evaluation.at(rule.cutoff)
    return (
        f"{text}, {percent(right / (right + wrong))} of them correctly: {amount(missed.fn)} of "
        f"{amount(missed.positives)} {quoted(evaluation.positive, 24)} {'is' if missed.fn == 1 else 'are'} "
        f"missed, with {counted(alarms.fp, 'false positive')}. {counted(reviewed.flagged)} must be reviewed."
    )


def _scores_in(zone: Zone, rule: Zones, evaluation: Binary) -> str:
    start, cutoff = (shown_cutoff(edge, evaluation) for edge in (rule.review_from, rule.cutoff))
    reached, short = signs_of(evaluation)
    if math.isnan(rule.cutoff):
        none = math.isnan(rule.review_from)
        return ("any" if none else f"{short} {start}", "none", "none" if none else f"{reached} {start}")[zone]
    between = f"> {cutoff} to {start}" if evaluation.columns.lower_is_positive else f"{start} to < {cutoff}"
    return (f"{short} {start}", f"{reached} {cutoff}", "none" if rule.review_from == rule.cutoff else between)[zone]


def order_caution(rule: Zones, evaluation: Binary) -> str:
    """If a zone that should hold a smaller share of positives than another holds a larger one."""
    zones = zones_of(rule, evaluation, Effort.NONE).items()
    shares = [
        (name_among_zones(zone, evaluation), one.share.value) for zone, one in zones if isinstance(one.share, Estimate)
    ]
    for (safer, own), (riskier, other) in combinations(shares, 2):
        if own > other and percent(own) != percent(other):
            return (
                f"These zones are out of order: {quoted(evaluation.positive, 24)} is more common in the "
                f"zone {safer} ({percent(own)}) than in {riskier} ({percent(other)})."
            )
    return ""


def value_with_review(rule: Zones, evaluation: Binary) -> str:
    """What a review finds is not in the file, so this gives the value without it and with a flawless one."""
    inner, outer = evaluation.in_use(rule.cutoff), evaluation.in_use(rule.review_from)
    assert inner.earned and outer.earned
    without, flawless = counts.value.of(inner), outer.earned[0] + inner.earned[1]
    if not math.isfinite(without + flawless):
        return "undefined."
    reviews, spell = outer.tp + outer.fp - inner.tp - inner.fp, partial(money, currency=evaluation.currency)
    text = f"{spell(without)} if no reviewed row is flagged, and {spell(flawless)} if every review is right."
    return f"{text} That adds {spell((flawless - without) / reviews)} a review, before its cost." if reviews else text


def zones_sheet(rule: Zones, evaluation: Binary, effort: Effort) -> Sheet:
    zones, judged = zones_of(rule, evaluation, effort), bool(evaluation.size)
    rows = tuple(
        (name_among_zones(zone, evaluation), _scores_in(zone, rule, evaluation), *one.entries(evaluation))
        for zone, one in zones.items()
    )
    tips = tuple(caveat(one.share) * judged for one in zones.values())
    headers = ("Zone", "Score", *Batch.headers(evaluation))
    return Sheet(headers, rows, tips, f"The three zones of {quoted(evaluation.name)}")


def plain_zones(rule: Zones, evaluation: Binary, with_outcomes: bool, effort: Effort) -> Json:
    zones = {zone.key: one.plain(with_outcomes) for zone, one in zones_of(rule, evaluation, effort).items()}
    return {"review_from": plain_number(rule.review_from), "zones": zones}


def floor_verdict(study: Study, model: Model, effort: Effort) -> str:
    """For a zone that a search set on these rows: what it meets, and whether that can be trusted."""
    review, rule = study.review_found_here(model), model.rule
    if not (review and review.floor and isinstance(rule, Zones) and isinstance(model.tuning, Binary)):
        return ""
    metric, is_held_out = cutoff_metric(review.floor.key), bool(study.analysis.scenario.tune_on)
    found = metric.measure(model.binary, rule.with_review, effort)
    sure = f", with {percent(review.confidence, 4)} confidence" if review.confidence else ""
    texts = [
        f"This zone was found as the smallest with which, {at_second_cutoff()}, {clause_of(review.floor)}{sure}.",
        f"{'On the rows held out, it' if is_held_out else 'It'} is {full_text(metric, found)}.",
    ]
    tuned = metric.measure(model.tuning, rule.with_review, effort)
    is_shaky = isinstance(tuned, Estimate) and any(map(review.floor.shortfall, tuned.interval or (math.nan,)))
    if is_shaky and not review.confidence and effort is Effort.FULL:
        way_out = way_to_hold(review.floor.can_be_promised, model)
        texts.append(f"On new data, a bound that is only just met holds about half the time. {way_out}")
    return " ".join(texts)


def floor_notes(study: Study, model: Model) -> list[Note]:
    """On other data, whether the zone still meets the floor that it was found for."""
    review, rule = model.decision and model.decision.review, model.rule
    if not (review and review.floor and review.file and isinstance(rule, Zones) and study.has_outcomes):
        return []
    floor = review.floor
    found = cutoff_metric(floor.key).measure(model.binary, rule.with_review, Effort.NONE)
    subject = f"With its review zone, {quoted(model.name) if len(study.models) > 1 else 'the rule'}"
    rows = "on the filtered rows" if study.analysis.scenario.where else "here"
    if isinstance(found, Undefined):
        return [Note(f"{subject} can't be checked {rows}, as {found.reason}.", shown=True)]
    if floor.shortfall(found.value):
        return [Note(f"{subject} falls short {rows}: it {broken_clause(floor, found.value)}.", urgent=True)]
    return [Note(f"{subject} still meets its goal {rows}: {clause_of(floor)}.", shown=True)]
