"""Rows as CSV, with cells spelled as in the original, or as an Excel sheet."""

import codecs
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.analysis.study import Study
from core.arrays import Ints
from core.decisions.model import Model
from core.evaluation.base import UNKNOWN
from core.export.excel import is_excel
from core.export.excel_rows import write_excel_rows
from core.export.files import writing
from core.parallel import in_parallel
from core.problems import InputError
from core.progress import checkpoint
from core.reading.cells import guarded
from core.reading.column import Column
from core.reading.table import Table, unique_names
from core.results.presenting import added_columns, presenter_of
from core.results.rows.columns import PREDICTION, Added, with_unique_names

CELLS_AT_ONCE = 500_000
# Each block costs some calls for every column, so ever shorter blocks would make a wide table take quadratic time.
FEWEST_ROWS_AT_ONCE = 500
CELLS_ESCAPED_AT_ONCE = 20_000


def _escaped(cells: pa.Array, delimiter: str) -> pa.Array:
    cells = guarded(cells)
    # A spreadsheet may split at either delimiter, which would put a formula at the start of a cell.
    needs_quotes = pc.match_substring_regex(cells, '[\t"\n\r]' if delimiter == "\t" else f'[;\t"\n\r{delimiter}]')
    if not needs_quotes.true_count:
        return cells
    quoted = pc.binary_join_element_wise('"', pc.replace_substring(cells, '"', '""'), '"', "")
    return pc.if_else(needs_quotes, quoted, cells)


def _lines(columns: Sequence[pa.Array], delimiter: str, ending: str) -> pa.Buffer:
    """Short columns are escaped end to end, as compiling a pattern takes longer than running it on one of them."""
    rows, cells = len(columns[0]), list[pa.Array]()
    together = max(1, CELLS_ESCAPED_AT_ONCE // rows)
    for first in range(0, len(columns), together):
        some = _escaped(pa.concat_arrays(columns[first : first + together]), delimiter)
        cells += [some[start : start + rows] for start in range(0, len(some), rows)]
    lines = pc.binary_join_element_wise(pc.binary_join_element_wise(*cells, delimiter), ending, "")
    return pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "")[0].as_buffer()


def _uses_decimal_commas(columns: Sequence[Column | Added]) -> bool:
    own = [column for column in columns if isinstance(column, Column)]
    return any("," in (column.forced_mark, column.own_mark) for column in own)


def delimited(
    columns: Sequence[Column | Added], rows: Ints, delimiter: str | None = None, header: bool = True
) -> Iterator[pa.Buffer]:
    """A file with decimal commas gets semicolons, as the spreadsheets that write such files expect."""
    commas = _uses_decimal_commas(columns)
    ending = "\n" if delimiter else "\r\n"
    delimiter = delimiter or (";" if commas else ",")

    def cells(column: Column | Added, some: Ints) -> pa.Array:
        text = column.cells(some) if isinstance(column, Added) else column.text(some)
        is_ours = not column.labels if isinstance(column, Added) else not column.is_text and column.is_numeric
        return pc.replace_substring(text, ".", ",") if commas and is_ours else text

    def block(start: int) -> pa.Buffer:
        return _lines([cells(column, rows[start : start + step]) for column in columns], delimiter, ending)

    if header:
        yield _lines([pa.array([column.name]) for column in columns], delimiter, ending)
    step = max(FEWEST_ROWS_AT_ONCE, CELLS_AT_ONCE // len(columns))
    for done, text in enumerate(in_parallel(block, range(0, len(rows), step))):
        checkpoint(done * step / len(rows))
        yield text


def _write(path: Path, columns: Sequence[Column | Added], rows: Ints, inputs: Sequence[Path], study: Study) -> None:
    if is_excel(path):
        measured = (study.roles.actual, *(model.name for model in study.models))
        write_excel_rows(path, columns, rows, inputs, () if study.roles.classes else measured)
        return
    with writing(path, inputs) as file:
        file.write(codecs.BOM_UTF8)  # Without it, Excel reads UTF-8 as the local code page.
        file.writelines(delimited(columns, rows))


def write_rows(path: Path, study: Study, rows: Ints | None = None) -> None:
    columns: list[Column | Added] = [*study.table.columns, *added_columns(study)]
    _write(path, columns, np.arange(study.table.row_count) if rows is None else rows, study.analysis.inputs, study)


def predictions_for(table: Table, model: Model) -> tuple[list[Column | Added], tuple[str, ...]]:
    """Another file's columns with a fit's predictions, and notes on the rows that get none."""
    assert model.fit
    if model.capacity:
        raise InputError(f"The top rows must be picked anew in {table.path.name}. Apply the analysis to that file.")
    as_fitted = model.fit.recipe.view_of(table)
    predictions = model.fit.equation.predict(as_fitted)
    notes = (*predictions.notes, *model.fit.equation.rescaled_predictors(as_fitted))
    name, label = unique_names([model.name, PREDICTION], table.names)
    if not model.fit.positive:
        return [*table.columns, predictions.as_column(label)], notes
    unjudged = np.full(table.row_count, UNKNOWN, np.int8)
    applied = model.on(replace(model.binary, truth=unjudged, scores=predictions.values))
    decided = with_unique_names(presenter_of(model.fit.task).added_columns(applied, False), table.names)
    return [*table.columns, predictions.as_column(name), *decided], notes


def write_predictions(path: Path, table: Table, study: Study) -> tuple[str, ...]:
    columns, notes = predictions_for(table, study.model)
    _write(path, columns, np.arange(table.row_count), [*study.analysis.inputs, table.path], study)
    return notes


def text_columns(names: Sequence[str], rows: Sequence[Sequence[str]]) -> list[Column]:
    return [
        Column(name, pa.chunked_array([[row[place] for row in rows]], pa.string())) for place, name in enumerate(names)
    ]


def clipboard_text(columns: Sequence[Column | Added], rows: Ints, header: bool = True) -> str:
    return b"".join(delimited(columns, rows, "\t", header)).decode()
