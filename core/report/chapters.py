"""What follows the findings: only the tables and charts that this study's choices and results call for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from core.analysis.analysis import Topic
from core.analysis.referring import drift_of
from core.analysis.restating import probability_model
from core.analysis.study import Study
from core.charts.chart import KINDS, ChartKind
from core.comparison.standing import deciding_metric
from core.decisions.model import Model
from core.document import Document, Section, course_section
from core.evaluation.multiclass import Multiclass
from core.metrics.calibration_check import Verdict, check_calibration
from core.metrics.metric import Effort
from core.report.main_table import main_metrics
from core.results import comparisons, sheets
from core.results.against_reference import score_shift, usable_reference
from core.results.amounts.coverage import has_intervals, intervals_sheet
from core.results.contest import best_against_the_rest
from core.results.in_full import with_its_rule
from core.results.over_time import Course, has_periods
from core.results.presenting import metrics_to_compare, presenter
from core.results.results import Results
from core.results.segments.weak_spots import weak_spots_of
from core.results.sheet import Sheet
from core.wording import quoted
from core.words import by_words

# With fewer positives than this, the ROC curve looks good whatever becomes of precision.
RARE = 0.05
MOST_COLUMNS_MOVED = 12

Drawing = tuple[ChartKind, Study]


@dataclass(frozen=True)
class Chapter:
    """What its `sections` conclude goes to the findings, near the top if it `leads`. The rest is printed here."""

    title: str
    sections: Sequence[Section] = ()
    charts: Sequence[Drawing] = ()
    leads: bool = False


def _noted(section: Section) -> Section:
    """What only helps to read a table goes under it."""
    conclusions, rest = section.paragraphs[: section.concludes], section.paragraphs[section.concludes :]
    last = [replace(one, note=" ".join((one.note, *rest)).strip()) for one in section.sheets[-1:]]
    return replace(section, paragraphs=conclusions, sheets=(*section.sheets[:-1], *last))


def _concluded(section: Section) -> Section:
    """For one whose tables would only say its conclusions again."""
    methods = (*section.methods, *(method for sheet in section.sheets for method in sheet.methods))
    return replace(_noted(section), sheets=(), methods=methods)


def _charts(study: Study, *names: str, **looks: str) -> list[Drawing]:
    if looks:
        changed = replace(study.analysis.looks, **looks)  # type: ignore[arg-type]
        study = replace(study, analysis=replace(study.analysis, looks=changed))
    return [(KINDS[name], study) for name in names if KINDS[name].applies(study)]


def _curve(study: Study) -> str:
    """Models are told apart by the area under the ROC curve, so then that is the one to show."""
    found = study.model.counts.at_prevalence(study.model.binary.prevalence)
    is_rare = found.positives < RARE * found.total and len(study.models) == 1
    return by_words("precision-recall" if is_rare else "roc", "roc")


def _performance(results: Results) -> Chapter:
    study, tables = results.study, list[Sheet]()
    if not study.has_outcomes:
        charts = _charts(study, "scores")
    elif study.binary:
        charts = _charts(study, _curve(study), "value")
        grid = presenter(study).tables(study.model, Sheet((), ()), results.effort)[0]
        tables = [replace(grid, title=f"{grid.title} for {with_its_rule(study.model)}")]
    elif isinstance(study.evaluation, Multiclass):
        charts, tables = _charts(study, "confusion"), [sheets.classes_sheet(study.evaluation, results.effort)]
    else:
        charts = _charts(study, "fit-line", "forecast") or _charts(study, "actual-predicted", "residuals")
        tables = [intervals_sheet(results)] if has_intervals(study) else []
    return Chapter(
        "Predictions and outcomes" if study.has_outcomes else "The scores", [Section("", (), tuple(tables))], charts
    )


def _differences(results: Results) -> Sheet:
    """Of two models, in each of the main figures. Of more, only in the one that decides."""
    study, offered = results.study, metrics_to_compare(results)
    main = results.asked or [one for one in main_metrics(study) if one in offered]
    if len(study.models) == 2:
        return comparisons.differences_sheet(best_against_the_rest(results, main)[0], study.evaluation, False)
    found = best_against_the_rest(results, [deciding_metric(study.models, offered) or main[0]])
    twins = [{one.name, one.original} for one in study.models]
    found = [one for one in found if {one.model, one.baseline} not in twins] or found
    each = [comparisons.differences_sheet(one, study.evaluation, True) for one in found]
    rows = ((f"{one.model} minus {one.baseline}", *own.entries[0][1:]) for one, own in zip(found, each, strict=True))
    methods = tuple(method for one in each for method in one.methods)
    title, headers = f"Differences in {each[0].rows[0][0]}", ("Models", *each[0].headers[1:])
    note = next((one.note for one in each if one.note), "")
    return Sheet(headers, tuple(rows), tuple(one.tips[0] for one in each), title, methods, note)


def _contest(document: Document) -> Chapter:
    skills = tuple(sheet for one in document.standing() for sheet in one.sheets)
    return Chapter("The models compared", [Section("", (), (_differences(document.results), *skills))])


def minds_calibration(model: Model) -> bool:
    """A top N goes by the order of the scores alone."""
    return not model.capacity or bool(model.recalibrated)


def _calibration(document: Document) -> Iterator[Chapter]:
    """Only where the probabilities are off, or were, or come in grades."""
    study = document.results.study
    model, chances = study.model, probability_model(study)
    if not (chances and study.has_outcomes and minds_calibration(model)):
        return
    is_broken_down = study.segments and study.segments.are_grades and model.binary.has_probabilities
    grades = [] if is_broken_down or document.results.effort is not Effort.FULL else list(document.grades())
    if grades or model.recalibrated or check_calibration(chances.binary).verdict is Verdict.OFF:
        names = dict.fromkeys(one.name for one in study.models if one.name in (model.original, model.name))
        charts = [one for name in names for one in _charts(study, "calibration", focus=name)]
        yield Chapter("Calibration", grades, charts)


def _against_reference(document: Document) -> Iterator[Chapter]:
    """Both sides' figures are in the main table. If they changed, the scores and the top column get charts."""
    study = document.results.study
    if not usable_reference(study):
        return
    verdicts = [_concluded(one) for one in document.against_reference() if one.concludes]
    if len(study.models) == 1:  # The verdict names the reference itself.
        verdicts = [replace(one, title="") for one in verdicts]
    (moved,) = document.what_moved()
    sheet, shifts = moved.sheets[0], drift_of(study).shifts
    if (more := len(sheet.entries) - MOST_COLUMNS_MOVED) > 0:
        rows, tips = sheet.entries[:MOST_COLUMNS_MOVED], sheet.tips[:MOST_COLUMNS_MOVED]
        sheet = replace(sheet, entries=rows, tips=tips, note=f"{sheet.note} {more:,} more moved less.".strip())
    own = score_shift(study, study.model)
    columns = [one.column for one in (own, shifts[0]) if one and one.changed]
    picked = study.analysis.looks.drift_column
    columns += [found.name] if picked and (found := study.table.find(picked)) else []
    charts = [one for name in dict.fromkeys(columns) for one in _charts(study, "drift", drift_column=name)]
    told = (_noted if charts or any(one.changed for one in shifts) else _concluded)(replace(moved, sheets=(sheet,)))
    yield Chapter(moved.title, [*verdicts, told], charts, leads=True)


def _over_time(results: Results) -> Iterator[Chapter]:
    """If the figure really changed, or a figure or a period was picked."""
    study, looks = results.study, results.study.analysis.looks
    if not has_periods(study):
        return
    course = Course(study, results.effort, results.metrics if results.asked else ())
    trend = course.trend if results.effort is Effort.FULL else None
    has_changed = trend and (trend.has_stepped or trend.odd or course.bias_shift)
    if (is_asked := looks.period or looks.time_metric) or has_changed:
        section = course_section(course)
        told = (_noted if is_asked else _concluded)(replace(section, title="Over time"))
        yield Chapter(section.title, [told], _charts(study, "over-time"), leads=True)


def chapters(document: Document) -> Iterator[Chapter]:
    results, study = document.results, document.results.study
    reports = study.analysis.looks.reports
    for section in (*(document.siblings() if study.has_outcomes else ()), *document.fit()):
        yield Chapter(section.title, [section])
    if reports(Topic.DIFFERENCES) and study.has_outcomes and len(study.models) > 1:
        yield _contest(document)
    if reports(Topic.CHARTS):
        yield _performance(results)
    yield from _calibration(document)
    if reports(Topic.CHANGE):
        yield from _against_reference(document)
        yield from _over_time(results)
    if reports(Topic.SEGMENTS) and study.segments:
        (section,) = document.segments()
        yield Chapter(f"By {quoted(study.segments.column)}", [_noted(section)], _charts(study, "segments"))
    if results.with_weak_spots and (spots := weak_spots_of(study).spots):
        (section,) = document.weak_spots()
        yield Chapter("Weak spots", [(_noted if len(spots) > section.concludes else _concluded)(section)])
