"""A study told from start to end. The terminal and the report only lay it out."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from core.analysis.analysis import Topic
from core.analysis.referring import drift_of
from core.analysis.siblings import run_column
from core.analysis.study import Study
from core.charts.catalog import kinds_for
from core.charts.chart import ChartKind
from core.citing import Method
from core.decisions.model import Model
from core.inference.methods import WEAK_SPOTS
from core.memo import once
from core.metrics.metric import Effort
from core.results import against_reference, comparisons, fits, over_time, sheets, siblings
from core.results.amounts import skill
from core.results.left_out import from_whom, reason_text, rows_used
from core.results.notes import assumptions, goal_notes, notes_of
from core.results.presenting import metrics_to_compare, presenter
from core.results.reference_verdict import reference_verdict, stability_text
from core.results.results import Results
from core.results.rules import cautions, goals, zones
from core.results.segments.grades import grade_column, grades_of, grades_sheet, grades_verdict
from core.results.segments.table import key_to, segments_sheet
from core.results.segments.verdicts import segments_verdict
from core.results.segments.weak_spots import (
    left_out_texts,
    search_text,
    spot_text,
    weak_spots_of,
    weak_spots_sheet,
    weak_spots_verdict,
)
from core.results.sheet import Sheet

MOST_SPOTS_TOLD = 3


@dataclass(frozen=True)
class Section:
    """Its first `concludes` paragraphs also belong in the findings. `methods` are those behind its paragraphs."""

    title: str
    paragraphs: tuple[str, ...] = ()
    sheets: tuple[Sheet, ...] = ()
    concludes: int = 0
    methods: tuple[Method, ...] = ()


def segments_title(study: Study) -> str:
    assert study.segments
    name, column = study.model.name, study.segments.column
    return f"{name} by {'its own values' if column == name else column}"


def course_section(course: over_time.Course) -> Section:
    is_tested = course.effort is Effort.FULL
    texts = tuple(filter(None, (course.sentence if is_tested else "", course.remark)))
    return Section(f"{course.label} over time", texts, (course.sheet,), is_tested, over_time.TESTS * is_tested)


@dataclass(frozen=True, eq=False)
class Document:
    results: Results
    omitted: tuple[Topic, ...] = ()

    @property
    def file(self) -> str:
        return self.results.study.table.path.name

    @property
    def rows(self) -> str:
        study = self.results.study
        reasons = (
            reason_text(why, rows) + from_whom(study, why) for why, rows in study.prepared.scope.left_out.items()
        )
        return " · ".join((rows_used(study), *reasons))

    @property
    def warnings(self) -> list[str]:
        """What must be read before any figure."""
        return [note.text for note in notes_of(self.results.study) if note.urgent]

    @property
    def notes(self) -> list[str]:
        return [note.text for note in notes_of(self.results.study) if not note.urgent]

    @property
    def assumptions(self) -> list[str]:
        study = self.results.study
        return [note.text for note in (*assumptions(study), *goal_notes(study))]

    @property
    def charts(self) -> list[ChartKind]:
        return kinds_for(self.results.study)

    @once
    def sections(self) -> list[Section]:
        self.results.warm_up()
        study = self.results.study
        parts: list[tuple[Topic | None, object, Callable[[], Iterable[Section]]]] = [
            (None, study.has_outcomes, self.siblings),
            (None, study.has_outcomes, self.standing),
            (None, True, self.fit),
            (Topic.DETAILS, True, lambda: map(self._model_section, study.models)),
            (Topic.DIFFERENCES, study.has_outcomes, self._comparisons),
            (Topic.WEAK_SPOTS, self.results.with_weak_spots, self.weak_spots),
            (Topic.SEGMENTS, True, self.segments),
            (Topic.CHANGE, True, lambda: (*self.against_reference(), *self.what_moved(), *self._over_time())),
        ]
        return [one for topic, applies, tell in parts if applies and topic not in self.omitted for one in tell()]

    def fit(self) -> Iterator[Section]:
        if fit := self.results.study.model.fit:
            tables = (fits.coefficients_sheet(fit), fits.fits_sheet(self.results, [fit]))
            title = f"{'Logistic' if fit.positive else 'Linear'} fit"
            yield Section(title, (fits.equation(fit),), tuple(one for one in tables if one.entries))

    def _decision(self, model: Model) -> list[str]:
        study = self.results.study
        own = presenter(study)
        return [f"{own.decision(model)}.", *own.rule_verdicts(model)] if study.binary or not study.has_outcomes else []

    def _model_section(self, model: Model) -> Section:
        results, study = self.results, self.results.study
        texts = []
        if model.follows_goal:
            texts = [goals.goal_verdict(study, model)]
        if model.follows_goal and results.effort is Effort.FULL:
            texts = [cautions.held_out_verdict(study, model), *texts, cautions.floor_caution(study, model)]
        texts += [*self._decision(model), zones.floor_verdict(study, model, results.effort)]
        of_the_rule = presenter(study).rule_tables(model, results.effort)
        if not study.has_outcomes:
            return Section(model.name, tuple(filter(None, texts)), tuple(of_the_rule))
        figures = sheets.figures_sheet(model.evaluation, results.applicable(model), with_reasons=True)
        tables = of_the_rule + presenter(study).tables(model, figures, results.effort)
        if results.search(model) and (expected := results.expected(model)):
            texts.append(goals.spread_text(expected, model))
            tables.append(sheets.expectation_sheet(expected, model, bool(study.analysis.scenario.tune_on)))
        in_depth = results.effort is Effort.FULL and not results.asked
        texts += presenter(study).verdicts(model, in_depth)
        methods = presenter(study).verdict_methods(model, in_depth)
        return Section(model.name, tuple(filter(None, texts)), tuple(tables), methods=methods)

    def siblings(self) -> Iterator[Section]:
        results = self.results
        if targets := results.targets:
            sheet = siblings.siblings_sheet("Target", targets, results.effort)
            yield Section("All targets", (siblings.targets_text(targets),), (sheet,), True)
        if column := run_column(results.study):
            sheet = siblings.siblings_sheet(column, results.runs, results.effort)
            yield Section("All runs", (siblings.runs_text(column),), (sheet,))

    def standing(self) -> Iterator[Section]:
        study = self.results.study
        if found := self.results.standing(metrics_to_compare(self.results)):
            unalike = comparisons.unalike_texts(study) if found.metric.follows_cutoff else []
            verdict = " ".join((*unalike, comparisons.standing_verdict(found, study)))
            tables = (skill.skill_sheet(self.results),) if skill.has_skills(study) else ()
            yield Section("Which model is best", (verdict,), tables, concludes=True, methods=found.methods)

    def _comparisons(self) -> Iterator[Section]:
        study = self.results.study
        found = self.results.comparisons(metrics_to_compare(self.results))
        for comparison, model in zip(found, study.models[1:], strict=True):
            tables = [comparisons.differences_sheet(comparison, study.evaluation, len(found) > 1)]
            tables += [comparisons.changes_sheet(comparison, study.model.binary)] if comparison.changes else []
            texts = (
                comparisons.unalike_text(study, model),
                comparisons.comparison_verdict(comparison, study.evaluation.size),
                *comparisons.undefined_texts(comparison),
                comparisons.swap_text(comparison, study.binary) if study.binary else "",
            )
            yield Section(
                f"{comparison.model} against {comparison.baseline}", tuple(filter(None, texts)), tuple(tables)
            )

    def against_reference(self) -> Iterator[Section]:
        results, study = self.results, self.results.study
        if not against_reference.usable_reference(study):
            return
        about = [against_reference.reference_text(study)]
        for model in study.models:
            if found := against_reference.movements_of(results, model):
                verdict = reference_verdict(found, model, study)
                sheet = against_reference.reference_sheet(results, model)
                title, used = f"{model.name} against the reference", (against_reference.reference_method(study),)
                yield Section(title, (*verdict, *about), (sheet,), len(verdict) * (model is study.model), used)
                about = []

    def what_moved(self) -> Iterator[Section]:
        results, study = self.results, self.results.study
        if not against_reference.usable_reference(study):
            return
        drift, told, about = drift_of(study), "", ""
        if not against_reference.has_both_outcomes(study):  # Otherwise the figures against the reference tell these.
            told = f"{against_reference.flagged_text(study)} {stability_text(study, study.model)}".strip()
            about = against_reference.reference_text(study)
        found = list(filter(None, (against_reference.drift_text(drift), against_reference.seasons_text(drift), told)))
        texts = (*found, about, against_reference.HOW_TO_READ, against_reference.passed_over_text(drift))
        sheet, used = against_reference.drift_sheet(results), (against_reference.reference_method(study),)
        yield Section("What moved", tuple(filter(None, texts)), (sheet,), len(found), used)

    def _over_time(self) -> Iterator[Section]:
        if course := over_time.asked_course(self.results):
            yield course_section(course)

    def segments(self) -> Iterator[Section]:
        results, study = self.results, self.results.study
        if study.segments:
            sheet = segments_sheet(results)
            texts = tuple(filter(None, (segments_verdict(results), key_to(sheet))))
            yield Section(segments_title(study), texts, (sheet,), True)

    def grades(self) -> Iterator[Section]:
        if grade_column(study := self.results.study):
            found = grades_of(study)
            sheet = grades_sheet(found)
            yield Section(sheet.title, (grades_verdict(found),), (sheet,), True)

    def weak_spots(self) -> Iterator[Section]:
        study = self.results.study
        found = weak_spots_of(study)
        more = [spot_text(spot, study) for spot in found.spots[1:MOST_SPOTS_TOLD]]
        texts = (weak_spots_verdict(found, study), *more, search_text(found, study), *left_out_texts(study))
        tables = (weak_spots_sheet(found, study),) * bool(found.spots)
        used = (WEAK_SPOTS,) * bool(found.columns)
        yield Section(
            f"Weak spots of {study.model.name}",
            tuple(filter(None, texts)),
            tables,
            bool(found.columns) + len(more),
            used,
        )
