"""What a question can be answered with, in plain words: the likeliest first, and columns with a few of their values."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from core.analysis.asking import Answer
from core.analysis.suspects import IS_MISSING, IS_REAL
from core.memo import once
from core.problems import Question, Topic
from core.progress import checkpoint
from core.reading.options import DAY_FIRST, MONTH_FIRST
from core.reading.table import Table
from core.roles.class_names import answer_in
from core.roles.logarithms import Logarithm
from core.roles.profile import Profiles
from core.roles.readings import Proposer
from core.roles.roles import HIGHER, LOWER, NO_COLUMN, Task
from core.shapes.events import UNKNOWN
from core.shapes.label_sets import BLANK_MEANINGS
from core.wording import counted, listed, number, quoted

NO_OUTCOMES = "The file has no outcomes"
DATE_ORDER_WORDING = {DAY_FIRST: "Day first: 31/12/2026", MONTH_FIRST: "Month first: 12/31/2026"}
MOST_DESCRIBED = 300
_VALUES_SHOWN, _ROWS_GLANCED_AT, _LONGEST_VALUE = 4, 200, 20
_WORDING: dict[Topic, Mapping[str, str]] = {
    Topic.DECIMAL: {".": "A point: 1,250.75", ",": "A comma: 1.250,75"},
    Topic.DATE_ORDER: DATE_ORDER_WORDING,
    Topic.TASK: {Task.MULTICLASS.value: "Classes", Task.REGRESSION.value: "Amounts"},
    Topic.MODEL_COLUMN: {NO_COLUMN: "No: judge all the rows together"},
    Topic.UNMATCHED: {UNKNOWN: "Not known: leave them out"},
    Topic.MISSING: {IS_MISSING: "Yes, it means missing", IS_REAL: "No, it is a real value"},
    Topic.BLANK_SETS: BLANK_MEANINGS,
    Topic.LOGARITHM: {
        Logarithm.NATURAL: "Yes, natural logarithms",
        Logarithm.NATURAL_OF_ONE_MORE: "Yes, log(1 + x)",
        Logarithm.BASE_10: "Yes, to base 10",
        Logarithm.BASE_2: "Yes, to base 2",
        Logarithm.NONE: "No, compare them as they are",
    },
    Topic.POSITIVE: {"": "All classes"},
}


@dataclass(frozen=True)
class Option:
    """`texts` is the answer that it gives, and `detail` helps to recognise it."""

    texts: tuple[str, ...]
    label: str
    detail: str = ""


def elided(text: str, length: int) -> str:
    """Cut in the middle, since long names often differ only at the end."""
    text = " ".join(text.split())
    return text if len(text) <= length else f"{text[: length // 2]}…{text[1 - (length + 1) // 2 :]}"


def _brief(cell: str) -> str:
    """Cutting a long number short could cut off its exponent, so it is rounded."""
    if len(cell) > 8 and "." in cell:
        with suppress(ValueError):
            return number(float(cell))
    return elided(cell, _LONGEST_VALUE)


@dataclass(frozen=True, eq=False)
class Options:
    """`actual` and `positive` are as the answers now have them."""

    table: Table
    actual: str | None
    positive: str | None
    _values: dict[str, str] = field(default_factory=dict)
    _shared: dict[Question, tuple[Option, ...]] = field(default_factory=dict)

    @once
    def _profiles(self) -> Profiles:
        return Profiles.of(self.table)

    @once
    def _proposer(self) -> Proposer:
        return Proposer(self._profiles, (), ())

    def could_be_classes_or_amounts(self, name: str) -> bool:
        return self._profiles[name].is_whole and len(self._profiles[name].classes) > 2

    def _values_of(self, name: str) -> str:
        if name not in self._values:
            checkpoint()
            count = self.table.row_count
            # The first rows are those in view in the table. The others are there in case the file is sorted.
            rows = np.append(np.arange(min(count, 20)), np.linspace(0, count - 1, _ROWS_GLANCED_AT).astype(np.int64))
            cells = [cell for cell in dict.fromkeys(self.table[name].text(rows).to_pylist()) if cell.strip()]
            shown = [*map(_brief, cells[:_VALUES_SHOWN]), *["…"] * (len(cells) > _VALUES_SHOWN)]
            self._values[name] = ("; " if any("," in cell for cell in shown) else ", ").join(shown)
        return self._values[name]

    def _likely_columns(self, topic: Topic) -> list[str]:
        if topic is Topic.ACTUAL:
            return [reading.outcome.text for reading in self._proposer.readings]
        if not (self.actual and self.table.find(self.actual)):
            return [profile.text for profile in self._proposer.named]
        reading = self._proposer.reading_of(self._profiles[self.actual])
        closest = sorted(reading.matches, key=lambda match: -abs(match.follows.strength) * match.tracks)
        return [match.first.text for match in (*reading.models, *closest)]

    def _columns(self, answer: Answer) -> list[Option]:
        """Any column can be picked, however unlikely."""
        likely = answer.question.options or (*answer.texts, *self._likely_columns(answer.topic))
        names = [name for name in dict.fromkeys((*likely, *self.table.names)) if name]
        if answer.topic is Topic.PREDICTION and self.actual in names:
            names.append(names.pop(names.index(self.actual)))
        options = [
            Option((name,), name, self._values_of(name) if place < MOST_DESCRIBED else "")
            for place, name in enumerate(names)
        ]
        if len(answer.texts) > 1:
            options.insert(0, Option(answer.texts, counted(len(answer.texts), "column"), listed(answer.texts)))
        if answer.topic is Topic.ACTUAL:
            asked = answer.question.options
            options.insert(
                asked.index(NO_COLUMN) if NO_COLUMN in asked else len(options), Option((NO_COLUMN,), NO_OUTCOMES)
            )
        return options

    def _option(self, answer: Answer, text: str) -> Option:
        if answer.topic is Topic.DIRECTION:
            sought = quoted(elided(self.positive, 30)) if self.positive else "the class that you look for"
            return Option((text,), f"{ {LOWER: 'Lower', HIGHER: 'Higher'}[text] } values mean {sought}")
        label, detail = _WORDING.get(answer.topic, {}).get(text, text), ""
        if answer.topic is Topic.MODEL_COLUMN and text:
            label = "Yes, compare them"
        elif answer.topic is Topic.UNMATCHED and text != UNKNOWN:
            label = f"{'No event: count' if answer_in(text) is False else 'Count'} them as {quoted(text)}"
        elif answer.topic is Topic.POSITIVE and text and self.actual and self.table.find(self.actual):
            labels = self.table[self.actual].labels
            detail = (
                "" if (code := labels.code_of(text)) is None else f"{counted(int(labels.counts[code]))} in the file"
            )
        elif answer.choice.form.metavar in ("COL", "CLASS=COL") and text in self.table.by_name:
            detail = self._values_of(text)
        return Option((text,), label, detail)

    def of(self, answer: Answer) -> tuple[Option, ...]:
        if answer.topic in (Topic.ACTUAL, Topic.PREDICTION):
            return tuple(self._columns(answer))
        if answer.question not in self._shared:
            self._shared[answer.question] = tuple(self._option(answer, text) for text in answer.question.options)
        options = self._shared[answer.question]
        if answer.topic is Topic.SAME_CLASS and answer.subject not in answer.question.options:
            return (*options, Option((str(answer.subject),), "A class of its own"))
        return options
