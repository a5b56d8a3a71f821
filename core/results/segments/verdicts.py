"""What the segments show about one figure, in a sentence or two."""

from collections.abc import Sequence

from core.analysis.study import Study
from core.comparison.segment_checks import across_folds, back_tests, impact, volumes
from core.comparison.segments import Breakdown
from core.decisions.model import Model
from core.inference.sampling import has_streaks
from core.metrics.counts import flagged_share
from core.metrics.metric import Better, Effort, Estimate, Metric, Result, Undefined, Unit
from core.metrics.rates import actual_rate, predicted_rate
from core.metrics.regression import wape
from core.results.figures import value_text
from core.results.results import Results
from core.results.segments.figures import is_back_test, metrics_in_use, segment_label
from core.results.segments.weak_spots import weak_spots_of, where_text
from core.wording import counted, joined, lowered, number, percent, quoted

# As a share of the average segment's.
SLIGHT_VOLUME = 0.2


def ratio_text(ratio: float) -> str:
    return f"{ratio:.2f}"


def deviation_text(metric: Metric, deviation: float) -> str:
    return f"{number(deviation * 100, 2)} points" if metric.unit is Unit.SHARE else number(deviation, 2)


def _name(breakdown: Breakdown, place: int) -> str:
    return quoted(breakdown.segments.parts[place].value)


def _others(names: Sequence[str], how: str) -> str:
    return f" It is {how} in {joined(names, 3)} as well." if names else ""


def _volume_text(breakdown: Breakdown, place: int) -> str:
    """A large share of errors matters little in a segment that has far less than its part of the total."""
    totals = volumes(breakdown)
    if not 0 <= totals[place] < SLIGHT_VOLUME * sum(totals) / len(totals):
        return ""
    return f" {_name(breakdown, place)} is only {percent(totals[place] / sum(totals))} of the actual total."


def _why_not(test: Result) -> str | None:
    return test.reason if isinstance(test, Undefined) else test.no_interval


def _rates_text(model: Model) -> str:
    promised, actual = (
        value_text(metric, model.figure(metric, Effort.NONE), precise=True) for metric in (predicted_rate, actual_rate)
    )
    return f"{promised}, against an actual {actual}"


def _back_test_verdict(breakdown: Breakdown) -> str:
    tests = back_tests(breakdown.parts)
    tested = {place: one for place, one in enumerate(tests) if one.p_value is not None}
    if not tested:
        return f"The predicted rates are not tested: {_why_not(tests[0].gap)}."
    if not (failed := [place for place, one in tested.items() if one.fails]):
        if (whole := back_tests([breakdown.model.evaluation])[0]).fails:
            rates = _rates_text(breakdown.model)
            return (
                f"The predicted rate is {whole.verdict} over all the rows: {rates}. No single segment fails its test."
            )
        where = f"the {counted(len(tested), 'segment')}{' tested' * (len(tested) < len(tests))}"
        return f"The actual rate is within chance of the predicted rate in each of {where}."
    worst = min(failed, key=lambda place: tests[place].p_value or 0)
    alike = sum(tests[place].verdict == tests[worst].verdict for place in failed)
    others = _others(
        [_name(breakdown, place) for place in failed if place != worst],
        tests[worst].verdict if alike == len(failed) else "off",
    )
    rates = _rates_text(breakdown.model.on(breakdown.parts[worst]))
    return f"The predicted rate is {tests[worst].verdict} in {_name(breakdown, worst)}: {rates}.{others}"


def _impact_text(breakdown: Breakdown, differing: Sequence[int]) -> str | None:
    """The highest group against the lowest that is known to differ."""
    found, shares = impact(breakdown, Effort.FULL, flagged=True), breakdown.results(flagged_share, Effort.FULL)
    ratios = {at: one for at in differing if isinstance(one := found.ratios[at], Estimate) and one.value < 1}
    if found.highest is None or not ratios:
        return None
    lowest = min(ratios, key=lambda place: ratios[place].value)
    ends = (f"{value_text(flagged_share, shares[at])} in {_name(breakdown, at)}" for at in (found.highest, lowest))
    span = ratios[lowest].interval
    ratio = ratio_text(ratios[lowest].value) + (f" ({' to '.join(map(ratio_text, span))})" if span else "")
    text = f"{flagged_share.label} is {' and '.join(ends)}, a ratio of {ratio}."
    passed = impact(breakdown, Effort.FULL, flagged=False).ratios[found.highest]
    if isinstance(passed, Estimate):
        text += f" For those not flagged, the ratio is {ratio_text(passed.value)} in {_name(breakdown, found.highest)}."
    return text


def _no_gap_text(study: Study, metric: Metric, span: str, ends: Sequence[int]) -> str:
    """A segment that changes over time has a wider interval than its rows would give, and nothing else says so."""
    breakdown, when = study.breakdown, " at this cutoff" * bool(study.scored and metric.follows_cutoff)
    changing = [_name(breakdown, place) for place in ends if has_streaks(breakdown.parts[place])]
    if not (changing and study.roles.time):
        return f"No segment's {lowered(metric.label)} differs from the rest by more than chance{when}. {span}."
    return (
        f"{span}{when}. Errors in {changing[0]} change along {quoted(study.roles.time)}, which leaves the gap unsure."
    )


def _outdone(study: Study, metric: Metric, places: Sequence[int]) -> tuple[int, str] | None:
    """Of these bad segments, the one where a model that has no trouble there is furthest ahead, with its figure.

    A segment that is hard for every model, such as a product that seldom sells, says less about this one.
    """
    own = study.breakdown.results(metric, Effort.NONE)
    leads = [
        ((theirs.value - ours.value) * metric.better, place, theirs.value, rival.model.name)
        for rival in study.breakdowns
        for place in places
        if metric.applies_to(rival.model.evaluation) and rival.contrasts(metric)[place].side != -metric.better
        if isinstance(ours := own[place], Estimate)
        if isinstance(theirs := rival.results(metric, Effort.NONE)[place], Estimate)
    ]
    if not leads or max(leads)[0] <= 0:
        return None
    _, place, value, name = max(leads)
    return place, f" {quoted(name)} has {metric.spell(value)} in {_name(study.breakdown, place)}."


def _beside_the_search(results: Results, metric: Metric) -> str:
    """The table and the search for weak spots ask different questions, so where they differ, this says how."""
    study = results.study
    assert study.segments
    found, column = weak_spots_of(study), study.segments.column
    spots = [spot for spot in found.spots if column in dict(spot.where)]
    is_marked = not is_back_test(study, metric) and any(one.side for one in study.breakdown.contrasts(metric))
    if spots and not is_marked:
        by = spots[0].finding.metric
        return (
            f" {'But' if by is metric else f'By {by.label},'} there is a weak spot where {where_text(spots[0].where)}."
        )
    if is_marked and not spots and column in found.columns and metric.better:
        usual = "the groups' own risk" if study.binary else "the groups' own size or mix"
        return f" The search for weak spots, which is stricter and allows for {usual}, finds none here."
    return ""


def segments_verdict(results: Results) -> str:
    """For the model in focus and the leading figure. Only full effort says whether a gap is more than chance."""
    if not (shown := metrics_in_use(results)):
        return "Without outcomes, the table gives only what is predicted in each segment."
    is_searched = results.with_weak_spots and results.effort is Effort.FULL
    return _verdict(results, shown[0]) + (_beside_the_search(results, shown[0]) if is_searched else "")


def _verdict(results: Results, metric: Metric) -> str:
    study, effort = results.study, results.effort
    breakdown, label = study.breakdown, segment_label(metric, study)
    if is_back_test(study, metric) and effort is not Effort.NONE:
        return _back_test_verdict(breakdown)
    found = breakdown.results(metric, effort)
    values = {place: one.value for place, one in enumerate(found) if isinstance(one, Estimate)}
    if not values:
        return f"{label} is undefined in every segment."

    def at(place: int) -> str:
        return f"{metric.spell(values[place])} in {_name(breakdown, place)}"

    lowest, highest = min(values, key=values.__getitem__), max(values, key=values.__getitem__)
    if len(values) == 1:
        return f"{label} is {at(lowest)}, and there is no other segment to hold it against."
    span = f"runs from {at(lowest)} to {at(highest)}"
    if values[lowest] == values[highest]:
        span = f"is {metric.spell(values[lowest])} in each segment that has one"
    if folds := across_folds(breakdown, found):
        deviation = deviation_text(metric, folds.standard_deviation)
        span = f"averages {metric.spell(folds.mean)} over {folds.folds} folds, with a standard deviation of {deviation}"
    if effort is not Effort.FULL:
        return f"{label} {span}."
    contrasts = breakdown.contrasts(metric)
    if all(one.p_value_holm is None for one in contrasts):
        reason = next(filter(None, (_why_not(contrasts[place].difference) for place in values)), None)
        return f"{label} {span}. The gaps are not tested{f': {reason}' if reason else ''}."
    if not (differing := [place for place in values if contrasts[place].side]):
        return _no_gap_text(study, metric, f"{label} {span}", (lowest, highest))
    more = f" It {span}." if folds else ""
    if metric is flagged_share and (text := _impact_text(breakdown, differing)):
        return f"{text} The groups differ by more than chance.{more}"
    if len(found) == 2:
        return f"{label} is {at(lowest)} and {at(highest)}, a gap that is more than chance.{more}"
    worse = 1 if metric.better is Better.LOWER else -1
    worst = max(differing, key=lambda place: (contrasts[place].side == worse, contrasts[place].side * values[place]))
    bad = [place for place in differing if contrasts[place].side == -metric.better]
    worst, rival = _outdone(study, metric, bad) or (worst, "")
    overall = value_text(metric, study.model.figure(metric, Effort.NONE))
    text = f"{label} is {at(worst)}, against {overall} overall, a gap that is more than chance."
    side = contrasts[worst].side
    alike = [place for place in differing if contrasts[place].side == side and place != worst]
    others = [f"{_name(breakdown, place)} ({metric.spell(values[place])})" for place in alike]
    volume = _volume_text(breakdown, worst) if metric is wape else ""
    return f"{text}{_others(others, 'high' if side > 0 else 'low')}{rival}{volume}{more}"
