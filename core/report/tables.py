"""The tables that can be added to a report, under the names that they have in the window."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from core.analysis.restating import probability_model
from core.analysis.siblings import has_targets, run_column
from core.analysis.study import Study
from core.charts.two_classes import has_both_classes
from core.document import Document, Section, course_section
from core.evaluation.multiclass import Multiclass
from core.report.main_table import main_figures
from core.results import sheets
from core.results.against_reference import has_both_outcomes, usable_reference
from core.results.amounts.coverage import has_intervals, intervals_sheet
from core.results.amounts.skill import has_skills, skill_sheet
from core.results.calibration import CALIBRATION_METRICS, QUESTION, VERDICT_METHOD, calibration_verdict
from core.results.comparisons import changes_sheet, differences_sheet, swap_text
from core.results.contest import best_against_the_rest
from core.results.fits import coefficients_sheet, equation, fits_sheet
from core.results.in_full import rows_setting, setting
from core.results.over_time import Course, has_periods
from core.results.presenting import comparable_metrics, presenter
from core.results.results import Results
from core.results.rules.money import has_stakes, real_use_sheet
from core.results.rules.second_cutoff import both_cutoffs_sheet, has_review
from core.results.segments.grades import grade_column
from core.results.segments.weak_spots import can_search, columns_sheet
from core.results.sheet import Sheet


@dataclass(frozen=True, eq=False)
class TableKind:
    """`tell` gives its sheets with their sentences. `setting` says which models and rows they are of."""

    name: str
    title: str
    applies: Callable[[Study], object]
    tell: Callable[[Results], Iterable[Section]]
    setting: Callable[[Study], str] = setting


TABLES: dict[str, TableKind] = {}


def _told(
    name: str,
    title: str,
    applies: Callable[[Study], object],
    tell: Callable[[Results], Iterable[Section]],
    setting: Callable[[Study], str] = setting,
) -> TableKind:
    TABLES[name] = TableKind(name, title, applies, tell, setting)
    return TABLES[name]


def _plain(
    name: str,
    title: str,
    applies: Callable[[Study], object],
    make: Callable[[Results], Sheet],
    setting: Callable[[Study], str] = setting,
) -> TableKind:
    return _told(name, title, applies, lambda results: [Section(title, sheets=(make(results),))], setting)


def _of_all(study: Study) -> str:
    return setting(study, every_model=True)


def _judged(study: Study) -> bool:
    return study.has_outcomes


def _has_rivals(study: Study) -> bool:
    return study.has_outcomes and len(study.models) > 1


def _all_figures(results: Results) -> Sheet:
    study = results.study
    return sheets.figures_sheet(study.evaluation, results.applicable(study.model), with_reasons=True)


def _classes(results: Results) -> Sheet:
    return sheets.classes_sheet(results.study.model.multiclass, results.effort)


def _expected(results: Results) -> list[Section]:
    model, is_held_out = results.study.model, bool(results.study.analysis.scenario.tune_on)
    found = results.expected(model)
    return [Section("", sheets=(sheets.expectation_sheet(found, model, is_held_out),))] if found else []


def _calibration(results: Results) -> list[Section]:
    study, model = results.study, probability_model(results.study)
    assert model
    sheet = sheets.figures_sheet(
        model.evaluation, model.figures(CALIBRATION_METRICS, results.effort), with_reasons=True
    )
    return [
        Section("", (f"{QUESTION} {calibration_verdict(study.model.binary)}",), (sheet,), methods=(VERDICT_METHOD,))
    ]


def _differences(results: Results) -> list[Section]:
    study = results.study
    found = best_against_the_rest(results, comparable_metrics(study))
    tables = tuple(differences_sheet(one, study.evaluation, len(found) > 1) for one in found)
    return [*Document(results).standing(), Section("", sheets=tables)]


def _changes(results: Results) -> list[Section]:
    binary = results.study.model.binary
    found = best_against_the_rest(results, comparable_metrics(results.study)[:1])
    return [Section("", (swap_text(one, binary),), (changes_sheet(one, binary),)) for one in found]


def _coefficients(results: Results) -> list[Section]:
    fit = results.study.model.fit
    assert fit
    return [Section("", (equation(fit),), (coefficients_sheet(fit),))]


def _of_the_rule(results: Results) -> list[Section]:
    own, model = presenter(results.study), results.study.model
    return [Section("", tuple(own.rule_verdicts(model)), tuple(own.rule_tables(model, results.effort)))]


def _periods(results: Results) -> list[Section]:
    return [course_section(Course(results.study, results.effort))]


def _siblings(results: Results) -> Iterable[Section]:
    return Document(results).siblings()


MAIN_FIGURES = _plain("main-figures", "The main figures", _judged, main_figures, setting=rows_setting)
_plain("further-figures", "All the figures", _judged, _all_figures)
_plain("prediction-intervals", "Prediction intervals", has_intervals, intervals_sheet)
_plain("classes", "Each class", lambda study: _judged(study) and isinstance(study.evaluation, Multiclass), _classes)
TENTHS = _plain("tenths", "Tenths", has_both_classes, lambda results: sheets.tenths_sheet(results.study.model.binary))
_plain("at-the-rule", "With the rule in use", lambda study: _judged(study) and study.binary, sheets.at_the_rule_sheet)
_plain("real-use", "In real use", has_stakes, real_use_sheet)
_told("expected", "What to expect on new data", lambda study: study.search_here(study.model), _expected)
_told(
    "calibration-figures",
    "Calibration figures",
    lambda study: has_both_classes(study) and probability_model(study),
    _calibration,
)
_told("grades", "Back-test by grade", grade_column, lambda results: Document(results).grades(), setting=rows_setting)
_plain(
    "side-by-side",
    "The models side by side",
    _has_rivals,
    lambda results: sheets.models_sheet(results, comparable_metrics(results.study)),
    setting=_of_all,
)
_told("differences", "Differences between the models", _has_rivals, _differences, setting=_of_all)
_told("changes", "Who changes", lambda study: _has_rivals(study) and study.binary, _changes, setting=_of_all)
_told(
    "segment-table",
    "Segments",
    lambda study: study.segments,
    lambda results: Document(results).segments(),
    setting=_of_all,
)
_told("weak-spots", "Weak spots", can_search, lambda results: Document(results).weak_spots())
_plain("skill", "Skill against the baseline", has_skills, skill_sheet, rows_setting)
_plain("searched", "The columns that were searched", can_search, lambda results: columns_sheet(results.study))
_told("coefficients", "Coefficients", lambda study: study.model.fit, _coefficients)
_plain(
    "fits",
    "The fits",
    lambda study: study.source.fits,
    lambda results: fits_sheet(results, results.study.source.fits),
)
_told("zones", "The review zone", lambda study: has_review(study.model), _of_the_rule)
_plain(
    "both-cutoffs",
    "Both cutoffs",
    lambda study: _judged(study) and has_review(study.model),
    lambda results: both_cutoffs_sheet(results.study.model, results.effort),
)
_told("places", "The capacity", lambda study: study.model.capacity, _of_the_rule)
_told("periods", "Over time", has_periods, _periods, _of_all)
_told(
    "against-reference",
    "Against the reference",
    has_both_outcomes,
    lambda results: Document(results).against_reference(),
    _of_all,
)
_told("what-moved", "What moved", usable_reference, lambda results: Document(results).what_moved(), lambda study: "")
_told("targets", "All targets", has_targets, _siblings, setting=lambda study: "")
_told("runs", "All runs", run_column, _siblings, setting=lambda study: "")
