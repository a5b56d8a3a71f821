"""Results as text for a terminal."""

import re
import textwrap
from collections.abc import Iterator, Sequence

from core.analysis.study import Study
from core.export.outline import rows_text, sections_of
from core.metrics.metric import Effort, Metric
from core.problems import Question, Topic
from core.results.sheets import Sheet
from core.wording import listed

_PAIRS = {Topic.CLASS_SCORE: "CLASS=COL", Topic.SAME_CLASS: "PREDICTED=ACTUAL"}


def harmless(text: str) -> str:
    """A terminal would act on control characters that came from a file."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)


def question_text(question: Question) -> str:
    flag, options = question.topic.value, listed(question.options, 20, "or")
    if question.subjects:
        subjects = listed(question.subjects, 20)
        return f"{question} Give {flag} {_PAIRS[question.topic]} for each of {subjects}, with {options}."
    return f"{question} Give {flag} with {options}."


def _table(sheet: Sheet) -> Iterator[str]:
    rows = [[" ".join(cell.split()) for cell in row] for row in (sheet.headers, *sheet.rows)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  " + "   ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()


def as_text(study: Study, metrics: Sequence[Metric] | None, effort: Effort, notes: Sequence[str]) -> str:
    outcome = f" · outcome: {study.roles.actual}" if study.roles.actual else ""
    lines = [f"{study.table.path.name} · {rows_text(study)}{outcome}"]
    for section in sections_of(study, metrics, effort):
        lines += [
            "",
            section.title,
            *(textwrap.fill(text, 110, initial_indent="  ", subsequent_indent="  ") for text in section.paragraphs),
        ]
        for sheet in section.sheets:
            lines += ["", *_table(sheet)]
    return harmless("\n".join([*lines, *[""] * bool(notes), *(f"Note: {note}" for note in notes), ""]))
