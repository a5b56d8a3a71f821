"""Runs a command, and decides its exit status."""

import errno
import io
import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import redirect_stdout, suppress
from contextvars import copy_context
from importlib import import_module
from typing import TextIO

from core.analysis.asking import best_guesses
from core.analysis.study import Study
from core.cli.exhibits import with_exhibit_flags
from core.cli.parser import joined_negatives, make_parser
from core.cli.questions import questions_text
from core.cli.request import requested
from core.cli.text import as_text, harmless
from core.decisions.goal import FLAGGED, Condition
from core.document import Document
from core.export.figures import as_json
from core.metrics.catalog import metric_named
from core.metrics.metric import Effort, Undefined
from core.problems import InputError, Question
from core.progress import listening
from core.reading.files import Reader, read_table
from core.results.results import Results
from core.results.rules.goals import figure_for

DONE, NOT_MET, UNUSABLE, FAULT, READER_LEFT = 0, 1, 2, 70, 141


def _failed_checks(study: Study, texts: list[str]) -> Iterator[str]:
    for condition in map(Condition.parse, texts):
        for model in study.models:
            if condition.key == FLAGGED and study.binary:
                result = figure_for(condition, model)
            else:
                result = model.figure(metric_named(condition.key, study.roles.task), Effort.NONE)
            if isinstance(result, Undefined):
                yield f"{condition} fails for {model.name}: it is undefined, as {result.reason}."
            elif condition.shortfall(result.value):
                yield f"{condition} fails for {model.name}: it is {result.value!r}."


def _carry_out(call: Namespace, being_read: Reader | None) -> tuple[str, list[str]]:
    """What to print, and what fell short."""
    if being_read and (call.weak_spots or not call.no_intervals):
        # Needed later, and loaded while there is time.
        import_module("scipy.special" if call.no_intervals else "scipy.optimize")
    study, notes = with_exhibit_flags(requested(call, being_read or read_table), call.flags), tuple[str, ...]()
    metrics = call.metrics and [metric_named(key, study.roles.task) for key in call.metrics.split(",")]
    results = Results(study, Effort.NONE if call.no_intervals else Effort.FULL, metrics, call.weak_spots)
    if call.weak_spots and not study.has_outcomes:
        raise InputError(
            "--weak-spots needs outcomes. Give --actual or --outcomes, or break the rows down by --segment."
        )
    failures = list(_failed_checks(study, call.fail_unless))
    if "maximize" in call.flags:
        failures += [found.why_not for model in study.models if (found := results.search(model)) and found.why_not]
    if call.chart or call.rows or call.figures or call.report or call.rule or call.save or call.apply:
        from core.cli.outputs import write_files

        notes = write_files(results, call)
    return as_json(results, notes) if call.json else as_text(Document(results), notes), failures


def _write(stream: TextIO | None, text: str) -> None:
    """After a failure the stream leads nowhere, which keeps Python from failing on it again on its way out."""
    if stream is None:
        raise OSError(errno.EBADF, "it is closed")
    try:
        if isinstance(stream, io.TextIOWrapper):
            # Only a terminal that names an encoding of its own keeps it. The locale's may lack ≥ and a file's names.
            keeps_own = stream.isatty() and stream.encoding != "ascii"
            stream.reconfigure(encoding=stream.encoding if keeps_own else "utf-8", errors="replace")
        stream.write(text)
        stream.flush()
    except OSError:
        with suppress(OSError, ValueError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        raise


def _reader_has_left(error: OSError) -> bool:
    """As `head` does. Windows reports that as an invalid argument."""
    return isinstance(error, BrokenPipeError) or (sys.platform == "win32" and error.errno == errno.EINVAL)


def _say(text: str, on_a_terminal_only: bool = False) -> None:
    """A standard error that is full or closed changes no exit status."""
    if not on_a_terminal_only or (sys.stderr and sys.stderr.isatty()):
        with suppress(OSError):
            _write(sys.stderr, text)


def _show_progress(share: float | None) -> None:
    if share is not None:
        _say(f"\rWorking… {share:4.0%}\r", on_a_terminal_only=True)


def _outcome(arguments: list[str], being_read: Reader | None) -> tuple[str, list[str], int]:
    try:
        with redirect_stdout(io.StringIO()) as help_text, suppress(SystemExit):
            call = make_parser().parse_args(joined_negatives(arguments))
        if help_text.getvalue():
            return help_text.getvalue(), [], DONE
        with listening(_show_progress):
            output, problems = copy_context().run(_carry_out, call, being_read)
    except InputError as error:
        return "", [questions_text(best_guesses(error)) if isinstance(error, Question) else str(error)], UNUSABLE
    except MemoryError:
        return "", ["There is not enough free memory for this."], UNUSABLE
    except OSError as error:
        return "", [f"{error.filename or 'A file'} can't be used: {error.strerror or error}."], UNUSABLE
    return output, problems, NOT_MET if problems else DONE


def run(arguments: list[str], being_read: Reader | None = None) -> int:
    output, problems, status = _outcome(arguments, being_read)
    _say(" " * 16 + "\r", on_a_terminal_only=True)
    try:
        if output and (sys.stdout or sys.stderr):  # pythonw has neither, and is run for the files that it writes.
            _write(sys.stdout, output)
    except OSError as error:
        if _reader_has_left(error):
            return READER_LEFT
        problems, status = [f"The results can't be written to standard output: {error.strerror}."], UNUSABLE
    for problem in problems:
        _say(f"sugarcube: {harmless(problem)}\n")
    return status


def report_fault(error: BaseException) -> int:
    """Python's own status for an error would pass for a failed check."""
    _say(f"sugarcube: something went wrong inside Sugarcube ({harmless(repr(error))}). Your files are untouched.\n")
    return FAULT
