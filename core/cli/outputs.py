"""The files that a command writes."""

from argparse import Namespace
from pathlib import Path

from core.analysis.command import Command, plain_command, saved_command
from core.analysis.forms import split_pair
from core.analysis.source import read_second
from core.analysis.style import Style
from core.charts.catalog import OF_MODEL, figure_named
from core.charts.chart import KINDS
from core.export.figures import check_figures_name, write_figures
from core.export.files import check_destination, write_bytes
from core.export.images import figure_of, format_of
from core.export.report import check_report_name, report_bytes
from core.export.rows import write_predictions, write_rows
from core.export.rule import rule_bytes
from core.export.saving import analysis_bytes
from core.problems import InputError
from core.results.results import Results
from core.wording import quoted


def _check_style(style: Style) -> None:
    style.check()
    names = (*dict(style.titles), *dict(style.subtitles), *style.panels)
    if unknown := [name for name in names if name.partition(OF_MODEL)[0] not in KINDS]:
        raise InputError(f"The style names the chart {quoted(unknown[0])}, but the charts are: {', '.join(KINDS)}.")


def write_files(results: Results, call: Namespace) -> tuple[str, ...]:
    """Everything that can be checked is checked before the first file is written."""
    study, effort, applied, started_from = results.study, results.effort, call.apply, call.analysis
    if applied and not call.rows:
        raise InputError("--apply needs --rows PATH, to say where the predictions go.")
    inputs = [*study.analysis.inputs, *filter(None, [applied])]
    _check_style(study.analysis.looks.style)
    charts = [
        (figure_named(name, study), Path(path)) for name, path in (split_pair(text, "--chart") for text in call.chart)
    ]
    outputs = [
        *(path for _, path in charts),
        *filter(None, (call.rows, call.figures, call.report, call.rule, call.save)),
    ]
    if len({path.resolve() for path in outputs}) < len(outputs):
        raise InputError("Two outputs have the same path. Give each its own.")
    for path in outputs:
        check_destination(path, [*inputs, *filter(None, [started_from])])
    images = {path: figure_of(kinds, study, format_of(path), effort) for kinds, path in charts}
    contents = {path: image.content for path, image in images.items()}
    if call.figures:
        check_figures_name(call.figures)
    if call.report:
        check_report_name(call.report)
        # With nothing saved, what repeats a run is that run's own flags.
        own = ({"analysis": [str(started_from)]} if started_from else {}) | call.flags
        file = study.analysis.file
        command = plain_command(study) or (
            saved_command(study.analysis, call.save) if call.save else Command(call.command, file, own)
        )
        contents[call.report] = report_bytes(call.report, study, command, effort)
    if call.rule:
        contents[call.rule] = rule_bytes(study, call.rule)
    if call.save:
        contents[call.save] = analysis_bytes(study, call.save)
    notes = tuple(dict.fromkeys(remark for image in images.values() for remark in image.remarks))
    if call.rule and len(study.models) > 1:
        notes += (f"{call.rule.name} has the rule of {quoted(study.model.name)}. For another model's, give --focus.",)
    if applied:
        table = read_second(applied, study.analysis.reading)
        notes += tuple(f"{applied.name}: {note}" for note in write_predictions(call.rows, table, study))
    elif call.rows:
        write_rows(call.rows, study)
    if call.figures:
        write_figures(call.figures, results)
    for path, content in contents.items():
        write_bytes(path, content, inputs)
    return notes
