"""The segments as one table."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from core.citing import Method
from core.comparison.segment_checks import BackTest, across_folds, back_tests, impact, volumes
from core.comparison.segments import Breakdown, Contrast
from core.evaluation.base import Evaluation
from core.evaluation.binary import Binary
from core.inference import methods
from core.metrics.counts import flagged_share
from core.metrics.metric import Effort, Estimate, Metric, Result
from core.metrics.rates import actual_rate, predicted_rate
from core.metrics.regression import wape
from core.results.figures import caveat
from core.results.presenting import presenter
from core.results.results import Results
from core.results.segments.figures import metrics_in_use, segment_label
from core.results.segments.verdicts import deviation_text, ratio_text
from core.results.sheet import Entry, Figure, Number, Part, Sheet
from core.results.sheets import INTERVAL
from core.wording import number, p_value

BEST = "★"
_SIDES = {1: "▲", -1: "▼", 0: ""}
_FOLD_ROWS = ("Mean of the folds", "Standard deviation")


@dataclass(frozen=True)
class _Column:
    """`entries` are for all the rows, and then for each segment in order of value. So are the `tips`."""

    header: str
    entries: Sequence[Entry]
    tips: Sequence[str] = ()
    of_folds: tuple[Entry, Entry] = ("", "")
    method: Method | None = None


def _own(header: str, results: Results, breakdown: Breakdown) -> str:
    return f"{header}: {breakdown.model.name}" if len(results.study.models) > 1 else header


def _with_whole(breakdown: Breakdown, metric: Metric, effort: Effort) -> list[Result]:
    return [breakdown.model.figure(metric, effort), *breakdown.results(metric, effort)]


def _best(metric: Metric, of_models: Sequence[Result]) -> Collection[int]:
    """The places of the models with the best figure. If all show the same, none has."""
    values = {at: one.value * metric.better for at, one in enumerate(of_models) if isinstance(one, Estimate)}
    top, bottom = max(values.values(), default=0), min(values.values(), default=0)
    if top == bottom or metric.spell(top * metric.better) == metric.spell(bottom * metric.better):
        return ()
    return [at for at, value in values.items() if value == top]


def _contrast_tip(header: str, contrast: Contrast) -> str:
    if not contrast.side or contrast.p_value_holm is None:
        return ""
    side = "higher" if contrast.side > 0 else "lower"
    return f"{header} is {side} than in the rest. After Holm's correction, p is {p_value(contrast.p_value_holm)}."


def _figure_columns(results: Results, metric: Metric, leads: bool) -> Iterator[_Column]:
    """One for each model, or for the one in focus if nobody asked for the figure. A lone leading one has intervals."""
    study = results.study
    is_asked = leads or results.asked or metric.key in study.analysis.looks.segment_extras
    breakdowns = study.breakdowns if is_asked and metric is not actual_rate else (study.breakdown,)
    breakdowns = tuple(one for one in breakdowns if metric.applies_to(one.model.evaluation))
    has_interval = leads and len(breakdowns) == 1 and results.effort is not Effort.NONE
    effort = results.effort if has_interval else Effort.NONE
    by_model = [_with_whole(one, metric, effort) for one in breakdowns]
    best = [_best(metric, row) for row in zip(*by_model, strict=True)]
    for place, (breakdown, found) in enumerate(zip(breakdowns, by_model, strict=True)):
        header = segment_label(metric, study)
        header = header if metric is actual_rate else _own(header, results, breakdown)
        marks = [BEST * (place in row) for row in best]
        tips = [f"{header}. {text}" if (text := caveat(one)) else "" for one in found]
        is_tested = results.effort is Effort.FULL and (leads or metric not in (actual_rate, predicted_rate))
        is_tested = is_tested and not (metric is actual_rate and breakdown.segments.are_grades)
        for row, contrast in enumerate(breakdown.contrasts(metric) if is_tested else (), 1):
            marks[row] = _SIDES[contrast.side] + marks[row]
            tips[row] = _contrast_tip(header, contrast) or tips[row]
        is_rate = metric in (actual_rate, predicted_rate)
        # Spelling is slow, and a move leaves the other models' figures as they are.
        known = breakdown.memo.setdefault((metric, effort), {})
        entries = [
            known.get(key) or known.setdefault(key, Figure(metric, one, Part.VALUE, is_rate, key[1]))
            for one, key in zip(found, enumerate(marks), strict=True)
        ]
        column = _Column(header, entries, tips, method=methods.SEGMENT_MARKS if is_tested else None)
        if folds := across_folds(breakdown, found[1:]):
            deviation = Number(folds.standard_deviation, partial(deviation_text, metric))
            column = replace(column, of_folds=(Figure(metric, Estimate(folds.mean), Part.VALUE, is_rate), deviation))
        yield column
        if has_interval:
            yield _Column(INTERVAL, [Figure(metric, one, Part.SHORT_INTERVAL, is_rate) for one in found])


def _impact_columns(results: Results) -> Iterator[_Column]:
    for breakdown in results.study.breakdowns:
        for flagged, header in ((True, "Flagged ÷ highest"), (False, "Not flagged ÷ highest")):
            found = impact(breakdown, results.effort, flagged)
            entries = [
                Number(one.value, ratio_text, one.interval) if isinstance(one, Estimate) else "undefined"
                for one in found.ratios
            ]
            yield _Column(_own(header, results, breakdown), ["", *entries], method=methods.IMPACT_RATIOS)


def _test_entry(test: BackTest) -> Entry:
    verdict = f"Predicts {test.verdict}, " if test.fails else "Within chance, "
    return Number(test.p_value, lambda p: verdict + p_value(p), otherwise=test.verdict)


def _rate_columns(results: Results, shown: Sequence[Metric]) -> Iterator[_Column]:
    study = results.study
    if study.has_outcomes and actual_rate not in shown:
        yield from _figure_columns(results, actual_rate, leads=False)
    if predicted_rate not in shown:
        yield from _figure_columns(results, predicted_rate, leads=False)
    if study.has_outcomes and results.effort is not Effort.NONE and study.model.binary.has_probabilities:
        tests = [*back_tests([study.evaluation]), *back_tests(study.breakdown.parts)]
        header = _own("Back-test p", results, study.breakdown)
        tips = [f"{header}. The predicted rate is {one.verdict}." for one in tests]
        yield _Column(header, list(map(_test_entry, tests)), tips, method=methods.BACK_TEST)


def _count_columns(results: Results, shown: Sequence[Metric]) -> Iterator[_Column]:
    def with_total(header: str, counts: Sequence[float]) -> _Column:
        return _Column(header, list(map(Number, (sum(counts), *counts))))

    study, parts = results.study, results.segments
    evaluation = study.evaluation
    counts_unknown = flagged_share in shown and any(part.predicted > part.rows for part in parts)
    yield with_total("With outcome" if counts_unknown else "Rows", [part.rows for part in parts])
    if evaluation.weights is not None and study.has_outcomes:
        sizes = [one.remembered("total weight", partial(_total_weight, one)) for one in study.breakdown.parts]
        yield with_total("Count" if evaluation.counted else "Weight", sizes)
    if shown and shown[0] is wape:
        totals = volumes(study.breakdown)
        yield _Column("Actual total", [Number(total, number) for total in (sum(totals), *totals)])
    if counts_unknown:
        yield with_total("No outcome", [part.predicted - part.rows for part in parts])
    if isinstance(evaluation, Binary) and study.has_outcomes and shown[0] is not flagged_share:
        yield with_total("Positives", [one.positives for one in study.breakdown.counts])


def _total_weight(evaluation: Evaluation) -> float:
    return float(evaluation.weights_of(evaluation.judged).sum())


def _columns(results: Results, shown: Sequence[Metric]) -> Iterator[_Column]:
    study = results.study
    assert study.segments
    # No cutoff changes the counts of rows and the rates, so they are made once.
    key = (results.effort, tuple(shown), study.model.name)
    yield from study.segments.remembered(("counts", key), lambda: list(_count_columns(results, shown)))
    for metric in shown:
        yield from _figure_columns(results, metric, leads=metric is shown[0])
        if metric is flagged_share:
            yield from _impact_columns(results)
    # Several models leave no room for the rates, unless they are what the table is about.
    if study.binary and (
        not study.has_outcomes or shown[0] is actual_rate or (len(study.models) == 1 and shown[0] is not flagged_share)
    ):
        yield from study.segments.remembered(("rates", key), lambda: list(_rate_columns(results, shown)))
    for breakdown in () if shown else study.breakdowns:
        models = (breakdown.model, *map(breakdown.model.on, breakdown.parts))
        yield _Column(_own("Predictions", results, breakdown), list(map(presenter(study).decision, models)))


def segments_sheet(results: Results) -> Sheet:
    """All the rows, then each segment, and for folds their mean and spread."""
    study = results.study
    assert study.segments
    columns = list(_columns(results, metrics_in_use(results)))
    names = ["All rows", *(part.value for part in results.segments)]
    order = [0, *(place + 1 for place in study.segments.shown)]
    rows: list[tuple[Entry, ...]] = [(names[row], *(one.entries[row] for one in columns)) for row in order]
    tips = ["\n".join(one.tips[row] for one in columns if one.tips and one.tips[row]) for row in order]
    if any(one.of_folds[0] for one in columns):
        rows += [(name, *(one.of_folds[place] for one in columns)) for place, name in enumerate(_FOLD_ROWS)]
        tips += [""] * len(_FOLD_ROWS)
    return Sheet(
        (study.segments.column, *(one.header for one in columns)),
        tuple(rows),
        tuple(tips),
        f"Figures by {study.segments.column}",
        tuple(dict.fromkeys(one.method for one in columns if one.method)),
    )


def key_to(sheet: Sheet) -> str:
    """What the table's marks and less obvious columns mean."""
    marks = "".join(entry.mark for row in sheet.entries for entry in row if isinstance(entry, Figure))
    texts = {
        "▲ ▼ Higher or lower than the rest, beyond chance.": set(marks) & set(_SIDES.values()),
        f"{BEST} The best model there, by however little.": BEST in marks,
        "The back-test is of predicted against actual rates. Its verdicts allow for the number of segments.": (
            methods.BACK_TEST in sheet.methods
        ),
        "Ratios are to the highest group of 30 rows or more. Adverse impact goes by the result that people want.": (
            methods.IMPACT_RATIOS in sheet.methods
        ),
    }
    return " ".join(text for text, applies in texts.items() if applies)
