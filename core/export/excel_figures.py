"""The results as a workbook: a sheet for each table of the report, with numbers that keep all their digits."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import chain, count
from pathlib import Path

from core.analysis.analysis import Topic
from core.analysis.exhibits import study_behind
from core.analysis.study import Study
from core.document import Document, Section, course_section
from core.export.excel import Formatted, Value, Workbook, workbook
from core.export.files import writing
from core.metrics.metric import Effort, Estimate, Unit
from core.problems import InputError
from core.progress import checkpoint
from core.report.main_table import main_figures
from core.report.methods import methods_paragraph
from core.report.tables import TableKind
from core.report.views import view_named
from core.results.comparisons import changes_sheet, differences_sheet
from core.results.contest import best_against_the_rest, has_rivals
from core.results.figures import caveat
from core.results.in_full import setting
from core.results.over_time import Course, asked_course, has_periods
from core.results.presenting import metrics_to_compare
from core.results.results import Results
from core.results.segments.table import key_to
from core.results.segments.weak_spots import can_search
from core.results.sheet import Entry, Figure, Number, Part, Sheet
from core.wording import capitalised, for_readers, quoted

LONGEST_SHEET_NAME = 31
VALUE, HITS, OUT_OF, LOW, HIGH, REMARK = FACETS = ("", "count", "out of", "95% from", "95% to", "remark")
AMOUNT = "0.0###"
_FORMATS = {Unit.SHARE: "0.0%", Unit.INDEX: "0.000", Unit.AMOUNT: AMOUNT}

Facets = dict[str, Value]


def _formatted(value: float, format: str) -> Value:
    """A figure that would show as 0 gets an exponent, and a whole amount no decimals."""
    if not math.isfinite(value):
        return str(value)
    if format == AMOUNT and (value == round(value) or abs(value) >= 1000):
        return Formatted(float(value), "#,##0" if abs(value) < 1e11 else "General")
    return Formatted(float(value), "0.00E+00" if 0 < abs(value) < 0.001 else format)


def _dressed(value: Value, before: str = "", after: str = "") -> Value:
    """Marks go in the number's format, so that it stays a number and they take no column."""
    if not isinstance(value, Formatted):
        return value
    return replace(value, format=f'"{before} "' * bool(before) + value.format + f'" {after}"' * bool(after))


def _of_figure(figure: Figure) -> Facets:
    found, format = figure.result, _FORMATS[figure.metric.unit]
    has_value = figure.part in (Part.VALUE, Part.BOTH)
    facets: Facets = {} if figure.part is Part.VALUE and isinstance(found, Estimate) else {REMARK: caveat(found)}
    facets |= {REMARK: figure.mark} if figure.mark and not (isinstance(found, Estimate) and has_value) else {}
    if isinstance(found, Estimate) and has_value:
        facets |= {VALUE: _dressed(_formatted(found.value, format), after=figure.mark)} | dict(
            zip((HITS, OUT_OF), found.fraction or (), strict=False)
        )
    if isinstance(found, Estimate) and found.interval and figure.part is not Part.VALUE:
        facets |= {LOW: _formatted(found.interval[0], format), HIGH: _formatted(found.interval[1], format)}
    return facets


def _is_in_hundredths(number: Number) -> bool:
    """Whether its own format shows it as a percentage, or in points."""
    return re.match(r"\+?43(?![\d,])", number.format(0.43)) is not None


def _of_number(number: Number) -> Facets:
    format = "0.0#%" if _is_in_hundredths(number) else AMOUNT
    facets: Facets = {VALUE: number.otherwise if number.value is None else _formatted(number.value, format)}
    # A p-value may be only as small as the resamples could show.
    if (bound := re.fullmatch(r"< ([\d.]+)", str(number))) and float(bound[1]) >= 0.001:
        facets[VALUE] = _dressed(Formatted(float(bound[1]), AMOUNT), before="<")
    return facets | dict(zip((LOW, HIGH), (_formatted(end, format) for end in number.span or ()), strict=False))


def _facets(entry: Entry) -> Facets:
    if isinstance(entry, str):
        return {VALUE: entry}
    return _of_figure(entry) if isinstance(entry, Figure) else _of_number(entry)


def _columns(sheet: Sheet) -> list[tuple[str, list[Value]]]:
    """An entry such as 62% (51–72%) [48/77] takes a column for each of its numbers. The values come side by side."""
    first, later, remarks = [], [], list[Value]()
    for place, header in enumerate(sheet.headers):
        facets = [_facets(row[place]) for row in sheet.entries]
        used = [facet for facet in FACETS if any(own.get(facet, "") != "" for own in facets)] or [VALUE]
        for facet in used:
            values = [own.get(facet, "") for own in facets]
            if facet and VALUE in used and header != "Value":
                later.append((f"{header}: {facet}", values))
            # A column of intervals has the same reasons as that of its values.
            elif facet != REMARK or values != remarks:
                first.append((facet.capitalize() or header, values))
            remarks = values if facet == REMARK else remarks
    return first + later


def _add_sheet(book: Workbook, name: str, headers: Sequence[str], rows: Sequence[Sequence[Value]]) -> None:
    checkpoint()
    sheet = book.sheet(name)
    sheet.start(headers, rows, len(rows))
    for row in rows:
        sheet.add(row)


def _subject(title: str) -> str:
    """A table's title without the models and columns that it names, as in "Who changes"."""
    subject = re.split(r"[:,]| (?:for|of|from|against) “", re.sub("^“[^”]*” ", "", title))[0]
    return "Further figures" if subject == "Figures" else capitalised(subject)


def _sheet_name(title: str, taken: set[str]) -> str:
    """Legal in Excel, cut between words, and like no other."""
    plain = " ".join(re.sub(r"[\[\]:*?/\\'“”\x00-\x1f]", " ", title).split()) or "Table"
    for ending in chain([""], (f" {number}" for number in count(2))):
        name = plain.encode("utf-16-le", "replace")[: 2 * (LONGEST_SHEET_NAME - len(ending))].decode(
            "utf-16-le", "ignore"
        )
        name = (name if name == plain else name.rpartition(" ")[0] or name) + ending
        if name.casefold() not in taken:
            break
    taken.add(name.casefold())
    return name


def _usual_sections(results: Results) -> list[Section]:
    """Where and when the model fails comes before the differences between models, and each model's details last."""
    study, document = results.study, Document(results, (Topic.DIFFERENCES,))
    searches = results.effort is Effort.FULL and can_search(study)
    has_course = has_periods(study) and not asked_course(results)
    told = [*document.sections, *([course_section(Course(study, results.effort))] if has_course else ())]
    told += document.weak_spots() if searches and not results.with_weak_spots else ()
    names = [model.name for model in study.models]
    pairs = best_against_the_rest(results, metrics_to_compare(results)) if has_rivals(study) else []
    for pair in pairs:
        tables = [differences_sheet(pair, study.evaluation, len(pairs) > 1)]
        tables += [changes_sheet(pair, study.model.binary)] if pair.changes else []
        told.append(Section(f"{pair.model} against {pair.baseline}", sheets=tuple(tables)))
    of_models = {*names, *(one.title for one in document.standing())}
    return sorted(told, key=lambda one: (one.title in names, {*one.title.split(" against ")} <= of_models))


def _stacked(sections: Sequence[Section], held: Collection[object]) -> Iterator[Sheet]:
    """The tables of one kind that each model or pair has, as one table."""
    alike = defaultdict[object, list[tuple[str, Sheet]]](list)
    for section in sections:
        for sheet in (one for one in section.sheets if one.entries and (one.title, one.rows) not in held):
            titled = replace(sheet, title=sheet.title or section.title)
            alike[_subject(titled.title), sheet.headers].append((section.title, titled))
    for group in alike.values():
        first = group[0][1]
        if len(group) > 1:
            rows = tuple((whose, *row) for whose, sheet in group for row in sheet.entries)
            first = Sheet(("Model", *first.headers), rows, title=_subject(first.title), note=first.note)
        yield first


def _added(results: Results, notes: list[str]) -> Iterator[tuple[str, Study, Section, str]]:
    """The tables that were added to the report, each with its view's title, its study and its setting."""
    for exhibit in results.study.analysis.exhibits:
        try:
            own = study_behind(exhibit, results.study)
            kinds = [view_named(name, own) for name in exhibit.views]
        except InputError as error:
            notes.append(f"The view {quoted(exhibit.title)} can't be shown for this data. {error}")
            continue
        for kind in (kind for kind in kinds if isinstance(kind, TableKind)):
            yield from ((exhibit.title, own, one, kind.setting(own)) for one in kind.tell(Results(own, results.effort)))


def write_excel_figures(path: Path, results: Results, headers: Sequence[str], rows: Sequence[Sequence[Value]]) -> None:
    """`headers` and `rows` are the long table that CSV gets."""
    study, document, usual = results.study, Document(results), _usual_sections(results)
    main = [Section("", sheets=(main_figures(results),))] if study.has_outcomes else []
    notes = [study.analysis.data_name, setting(study, every_model=True), *document.warnings]
    added = list(_added(results, notes))
    tables = [(sheet.title, sheet, "") for one in main for sheet in one.sheets]
    tables += [(title, sheet, of) for title, _, one, of in added for sheet in one.sheets if sheet.entries]
    held = {(sheet.title, sheet.rows) for _, sheet, _ in tables}
    tables += [(_subject(sheet.title), sheet, "") for sheet in _stacked(usual, held)]
    taken = {"all figures", "notes", "history"}  # Excel keeps the last for itself.
    with writing(path, study.analysis.inputs) as file, workbook(file) as book:
        for title, sheet, about in tables:
            names, columns = zip(*_columns(sheet), strict=True)
            _add_sheet(book, name := _sheet_name(title, taken), names, list(zip(*columns, strict=True)))
            told = " ".join(filter(None, (f"{sheet.title}." * (sheet.title != name), about, sheet.note, key_to(sheet))))
            notes += [f"Sheet {quoted(name)}: {told}"] * bool(told)
        _add_sheet(book, "All figures", headers, rows)
        sections = [*main, *(one for _, _, one, _ in added), *usual]
        methods = methods_paragraph(study, sections, list({(title, own): None for title, own, _, _ in added}))
        notes += ["", *document.assumptions, "", methods.text, *methods.references]
        book.sheet("Notes").add_prose(list(map(for_readers, notes)))
