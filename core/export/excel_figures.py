"""The results as a workbook: a sheet for each table of the report, with numbers that keep all their digits."""

import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from core.analysis.exhibits import study_behind
from core.analysis.study import Study
from core.document import Document, Section
from core.export.excel import Formatted, Value, Workbook, workbook
from core.export.files import writing
from core.metrics.metric import Estimate, Unit
from core.problems import InputError
from core.progress import checkpoint
from core.report.findings import main_figures
from core.report.methods import methods_paragraph
from core.report.tables import TableKind
from core.report.views import view_named
from core.results.figures import caveat
from core.results.in_full import setting
from core.results.results import Results
from core.results.sheet import Entry, Figure, Number, Part, Sheet
from core.wording import for_readers, quoted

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


def _of_figure(figure: Figure) -> Facets:
    found, format = figure.result, _FORMATS[figure.metric.unit]
    has_value = figure.part in (Part.VALUE, Part.BOTH)
    facets: Facets = {} if figure.part is Part.VALUE and isinstance(found, Estimate) else {REMARK: caveat(found)}
    facets |= {REMARK: figure.mark} if figure.mark else {}
    if isinstance(found, Estimate) and has_value:
        facets |= {VALUE: _formatted(found.value, format)} | dict(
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
    return facets | dict(zip((LOW, HIGH), (_formatted(end, format) for end in number.span or ()), strict=False))


def _facets(entry: Entry) -> Facets:
    if isinstance(entry, str):
        return {VALUE: entry}
    return _of_figure(entry) if isinstance(entry, Figure) else _of_number(entry)


def _columns(sheet: Sheet) -> Iterator[tuple[str, list[Value]]]:
    """An entry such as 62% (51–72%) [48/77] takes a column for each of its numbers."""
    remarks: list[Value] = []
    for place, header in enumerate(sheet.headers):
        facets = [_facets(row[place]) for row in sheet.entries]
        used = [facet for facet in FACETS if any(own.get(facet, "") != "" for own in facets)] or [VALUE]
        for facet in used:
            values = [own.get(facet, "") for own in facets]
            # A column of intervals has the same reasons as that of its values.
            if facet != REMARK or VALUE in used or values != remarks:
                is_own = VALUE in used and header != "Value"
                yield f"{header}: {facet}" if facet and is_own else facet.capitalize() or header, values
            remarks = values if facet == REMARK else remarks


def _add_sheet(book: Workbook, name: str, headers: Sequence[str], rows: Sequence[Sequence[Value]]) -> None:
    checkpoint()
    sheet = book.sheet(name)
    sheet.start(headers, rows, len(rows))
    for row in rows:
        sheet.add(row)


def _title(section: Section, sheet: Sheet, among_models: bool) -> str:
    """With several models, a table that does not name its own takes the section's title first."""
    is_unnamed = among_models and section.title and "“" not in sheet.title
    return ": ".join(filter(None, (section.title * bool(is_unnamed or not sheet.title), sheet.title)))


def _sheet_name(number: int, title: str) -> str:
    """Its number makes it unique, and leads to its full title in the notes."""
    plain = " ".join(re.sub(r"[\[\]:*?/\\'“”\x00-\x1f]", " ", title).split())
    return f"{number} {plain}".encode("utf-16-le")[: 2 * LONGEST_SHEET_NAME].decode("utf-16-le", "ignore").strip()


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
    study, document = results.study, Document(results)
    main = [Section("", sheets=(main_figures(results),))] if study.has_outcomes else []
    notes = [document.file, setting(study, every_model=True), *document.warnings]
    added = list(_added(results, notes))

    def usual(sections: Sequence[Section]) -> list[tuple[str, Sheet, str]]:
        return [(_title(one, sheet, len(study.models) > 1), sheet, "") for one in sections for sheet in one.sheets]

    tables = usual(main) + [
        (title, sheet, f": {sheet.title}. {of}") for title, _, one, of in added for sheet in one.sheets
    ]
    held = {(sheet.title, sheet.rows) for _, sheet, _ in tables}
    tables += [one for one in usual(document.sections) if (one[1].title, one[1].rows) not in held]
    with writing(path, study.analysis.inputs) as file, workbook(file) as book:
        for number, (title, sheet, about) in enumerate((one for one in tables if one[1].entries), start=1):
            names, columns = zip(*_columns(sheet), strict=True)
            _add_sheet(book, _sheet_name(number, title), names, list(zip(*columns, strict=True)))
            notes.append(f"Sheet {number}. {title}{about}".strip() + f". {sheet.note}" * bool(sheet.note))
        _add_sheet(book, "All figures", headers, rows)
        sections = [*main, *(one for _, _, one, _ in added), *document.sections]
        methods = methods_paragraph(study, sections, list({(title, own): None for title, own, _, _ in added}))
        notes += ["", *document.assumptions, "", methods.text, *methods.references]
        book.sheet("Notes").add_prose(list(map(for_readers, notes)))
