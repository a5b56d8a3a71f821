"""Runs a command, and decides its exit status."""

import io
import sys
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from core.analysis.saved import saved_text
from core.analysis.source import read_second
from core.analysis.study import Study
from core.charts.catalog import kind_named
from core.cli.request import evaluated, fitted, split_pair
from core.cli.text import as_text, harmless, question_text
from core.cutoffs.goal import FLAGGED, Condition
from core.evaluation.binary import Binary
from core.export.files import check_destination, write_bytes
from core.export.images import format_of, render
from core.export.report import report_html
from core.export.results import as_json, results_of
from core.export.rows import write_predictions, write_rows
from core.metrics.catalog import metric_named
from core.metrics.metric import Effort, Estimate, Result, Undefined
from core.problems import InputError, Question
from core.progress import listening
from core.summary.notes import notes_of

DONE, NOT_MET, UNUSABLE = 0, 1, 2


def _failed_checks(study: Study, texts: list[str]) -> Iterator[str]:
    for condition in map(Condition.parse, texts):
        for evaluation, cutoff in zip(study.evaluations, study.cutoffs, strict=True):
            result: Result
            if condition.key == FLAGGED and isinstance(evaluation, Binary):
                result = Estimate(float(evaluation.at(cutoff).flagged))
            else:
                result = metric_named(condition.key, study.roles.task).measure(evaluation, cutoff, Effort.NONE)
            if isinstance(result, Undefined):
                yield f"{condition} fails for {evaluation.name}: it is undefined, as {result.reason}."
            elif condition.shortfall(result.value):
                yield f"{condition} fails for {evaluation.name}: it is {result.value!r}."


def _write_files(study: Study, flags: Namespace, effort: Effort) -> tuple[str, ...]:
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


def _carry_out(flags: Namespace) -> tuple[str, list[str]]:
    """What to print, and what fell short."""
    study, notes = evaluated(flags) if flags.command == "evaluate" else (fitted(flags), ())
    effort = Effort.NONE if flags.no_intervals else Effort.FULL
    metrics = flags.metrics and [metric_named(key, study.roles.task) for key in flags.metrics.split(",")]
    failures = list(_failed_checks(study, flags.fail_unless))
    failures += [choice.reason for choice in study.choices if choice.reason and study.analysis.follows_goal]
    notes += _write_files(study, flags, effort)
    if not flags.json:
        return as_text(study, metrics, effort, [*(note.text for note in notes_of(study)), *notes]), failures
    results = results_of(study, metrics, effort)
    return as_json(results | {"notes": [*results["notes"], *notes]}), failures


def _show_progress(share: float | None) -> None:
    if share is not None and sys.stderr.isatty():
        print(f"\rWorking… {share:4.0%}\r", end="", file=sys.stderr, flush=True)


def run(flags: Namespace) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8" if flags.json else None, errors="replace")
    try:
        with listening(_show_progress):
            output, problems = _carry_out(flags)
        status = NOT_MET if problems else DONE
    except InputError as error:
        output, problems, status = "", [question_text(error) if isinstance(error, Question) else str(error)], UNUSABLE
    except MemoryError:
        output, problems, status = "", ["There is not enough free memory for this."], UNUSABLE
    if sys.stderr.isatty():
        print(" " * 16, end="\r", file=sys.stderr, flush=True)
    print(output, end="", flush=True)
    for problem in problems:
        print(f"sugarcube: {harmless(problem)}", file=sys.stderr)
    return status
