"""Files that are opened together: one for each model, or one of predictions and one of their outcomes."""

from dataclasses import replace

from core.analysis.analysis import Analysis
from core.analysis.source import Source, check_files, load, read_second, source_of
from core.reading.files import read_table
from core.shapes.model_files import find_files, find_key


def sorted_out(analysis: Analysis) -> tuple[Analysis, Source]:
    """`analysis` has every file but the first as that of another model."""
    if len(analysis.more_predictions) != 1:
        return analysis, load(analysis)
    check_files(analysis)
    tables = [read_table(analysis.file, analysis.reading), read_second(analysis.more_predictions[0], analysis.reading)]
    key = find_key(tables)
    files = find_files(tables, key, analysis.picks) if isinstance(key, str) else ()
    scored = [place for place, file in enumerate(files) if file.outputs]
    if len(scored) == 1 and files[scored[0]].actual is None:
        tables = tables[::-1] if scored == [1] else tables
        key = str(find_key(tables))
        analysis = replace(analysis, file=tables[0].path, more_predictions=(), outcomes=tables[1].path, key=key)
    return analysis, source_of(analysis, tables[0], also_read=tables[1:])
