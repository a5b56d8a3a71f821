"""Runs a command, and decides its exit status."""

import io
import sys
from argparse import Namespace
from collections.abc import Iterator

from core.analysis.study import Study
from core.cli.request import evaluated, fitted
from core.cli.text import as_text, harmless, question_text
from core.decisions.goal import FLAGGED, Condition
from core.evaluation.binary import Binary
from core.export.results import as_json, results_of
from core.metrics.catalog import metric_named
from core.metrics.metric import Effort, Estimate, Result, Undefined
from core.problems import InputError, Question
from core.progress import listening
from core.results.notes import notes_of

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


def _carry_out(flags: Namespace) -> tuple[str, list[str]]:
    """What to print, and what fell short."""
    study, notes = evaluated(flags) if flags.command == "evaluate" else (fitted(flags), ())
    effort = Effort.NONE if flags.no_intervals else Effort.FULL
    metrics = flags.metrics and [metric_named(key, study.roles.task) for key in flags.metrics.split(",")]
    failures = list(_failed_checks(study, flags.fail_unless))
    failures += [choice.reason for choice in study.choices if choice.reason and study.analysis.follows_goal]
    if flags.chart or flags.rows or flags.report or flags.save or getattr(flags, "apply", None):
        from core.cli.outputs import write_files

        notes += write_files(study, flags, effort)
    if not flags.json:
        return as_text(study, metrics, effort, [*(note.text for note in notes_of(study)), *notes]), failures
    results = results_of(study, metrics, effort)
    return as_json(results | {"notes": [*results["notes"], *notes]}), failures


def _show_progress(share: float | None) -> None:
    if share is not None and sys.stderr.isatty():
        print(f"\rWorking… {share:4.0%}\r", end="", file=sys.stderr, flush=True)


def run(flags: Namespace) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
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
