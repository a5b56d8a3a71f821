"""The files that a command writes."""

from argparse import Namespace
from pathlib import Path

from core.analysis.saved import saved_text
from core.analysis.source import read_second
from core.analysis.study import Study
from core.charts.catalog import kind_named
from core.cli.request import split_pair
from core.export.files import check_destination, write_bytes
from core.export.images import format_of, render
from core.export.report import report_html
from core.export.rows import write_predictions, write_rows
from core.metrics.metric import Effort
from core.problems import InputError


def write_files(study: Study, flags: Namespace, effort: Effort) -> tuple[str, ...]:
    """Everything that can be checked is checked before the first file is written."""
    applied, started_from = getattr(flags, "apply", None), getattr(flags, "analysis", None)
    if applied and not flags.rows:
        raise InputError("--apply needs --rows PATH, to say where the predictions go.")
    inputs = [*study.analysis.inputs, *filter(None, [applied])]
    charts = [
        (kind_named(name, study), Path(path)) for name, path in (split_pair(text, "--chart") for text in flags.chart)
    ]
    outputs = [*(path for _, path in charts), *filter(None, (flags.rows, flags.report, flags.save))]
    if len({path.resolve() for path in outputs}) < len(outputs):
        raise InputError("Two outputs have the same path. Give each its own.")
    for path in outputs:
        check_destination(path, [*inputs, *filter(None, [started_from])])
    contents = {path: render(kind, study, format_of(path), effort=effort) for kind, path in charts}
    if flags.report:
        contents[flags.report] = report_html(study, effort, flags.save or started_from).encode()
    if flags.save:
        contents[flags.save] = saved_text(study.pinned(), study.source, flags.save).encode()
    notes: tuple[str, ...] = ()
    if applied:
        table = read_second(applied, study.analysis.reading)
        notes = tuple(f"{applied.name}: {note}" for note in write_predictions(flags.rows, table, study))
    elif flags.rows:
        write_rows(flags.rows, study)
    for path, content in contents.items():
        write_bytes(path, content, inputs)
    return notes
