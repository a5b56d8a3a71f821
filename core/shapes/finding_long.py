"""Finds out whether a table stacks several models' rows, and by which columns their cases can be paired.

A column is tried as the model column by growing a key: columns join it as long as the same cases still turn up under
each of the column's values, until no case turns up twice under one. The pairing holds if each case has one outcome.
A large table is tried on a few thousand rows, picked so that each case comes with all of its rows.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Ints
from core.memo import once
from core.parallel import in_parallel
from core.problems import InputError, Question, Topic
from core.progress import checkpoint
from core.reading.column import Column
from core.reading.dates import holds_dates
from core.reading.table import Table, near_the_ends
from core.roles import evidence
from core.roles.class_names import is_number
from core.roles.columns import find_columns
from core.roles.names import Says, name_of
from core.roles.profile import Profiles
from core.roles.roles import NO_COLUMN, RolePicks
from core.roles.vocabulary import Meaning
from core.shapes import words
from core.shapes.cases import Cases, codes_of, is_shuffled
from core.shapes.layout import Long, Stacked
from core.shapes.words import Kind
from core.wording import listed, quoted

MOST_MODELS = 50
_TRIED_ROWS = 20_000
_MOST_TRIED, _MOST_KEYS = 8, 14
# With fewer of the rows in more than one run, comparing the runs would leave out too many.
_SHARED = 0.7


@dataclass(frozen=True)
class Hints:
    """What the user has said. `spoken_for` are the columns that a filter, a segment or the like names."""

    picks: RolePicks
    model_column: str | None = None
    key: str | None = None
    spoken_for: Collection[str] = ()
    outcomes_elsewhere: bool = False


def _is_output(column: Column) -> bool:
    return name_of(column.name).prediction >= Says.LIKELY and column.is_numeric and not words.names_models(column.name)


def _is_even(column: Column) -> bool:
    """Whether its values are about equally common, as those of models with the same cases are."""
    counts = column.sample.labels.counts
    return bool(np.abs(counts - counts.mean()).max() <= 0.15 * counts.mean() + 4 * np.sqrt(counts.mean()))


def _rows_like_some(anchor: Column) -> Ints | None:
    """All the rows that have one of a few of its values, unless these don't repeat."""
    if not anchor.twins:
        return None
    sample = anchor.sample.cells.chunk(0)
    values = pc.unique(sample).drop_null()
    each = len(anchor.cells) / anchor.variety if anchor.variety < len(sample) * 0.7 else 20
    wanted = values.take(np.linspace(0, len(values) - 1, int(np.clip(_TRIED_ROWS / 2 / each, 1, 500)), dtype=int))
    masks = in_parallel(lambda cells: np.asarray(pc.is_in(cells.cast(wanted.type), wanted)), anchor.cells.chunks)
    rows = np.flatnonzero(np.concatenate(list(masks)))
    return rows if 1.5 * len(wanted) <= len(rows) <= 5 * _TRIED_ROWS else None


@dataclass(frozen=True, eq=False)
class _Search:
    table: Table
    hints: Hints
    _known_codes: dict[str, Ints] = field(default_factory=dict)

    def _among(self, names: Collection[str | None]) -> list[Column]:
        return [column for name in names if name and (column := self.table.find(name))]

    @once
    def spoken_for(self) -> list[Column]:
        picks = self.hints.picks
        own = (picks.weight, picks.count, picks.score_is_for, *dict(picks.class_scores).values())
        return self._among([*self.hints.spoken_for, *own])

    @once
    def candidates(self) -> dict[Column, Kind]:
        """The likeliest first."""
        if self.hints.model_column:
            return {self.table[self.hints.model_column]: Kind.MODELS}
        found, taken = {}, self._among([self.hints.picks.actual, self.hints.key, *self.hints.picks.predictions])
        clearest = max(Says.MAYBE, *(name_of(one.name).outcome for one in near_the_ends(self.table)))
        for column in near_the_ends(self.table):
            if column in taken or _is_output(column) or not 2 <= column.variety <= MOST_MODELS:
                continue
            kind = words.kind_of(column.name, column.sample.labels.names or [""])
            # Beside "gold", a column called "tag" is no outcome.
            is_possible = kind is not Kind.UNKNOWN or (name_of(column.name).outcome < clearest and _is_even(column))
            if kind is not Kind.REPEATS and is_possible and not holds_dates(column):
                found[column] = kind
        order = sorted(found, key=lambda one: (found[one].value, not words.names_models(one.name), one.is_numeric))
        return {column: found[column] for column in order[:_MOST_TRIED]}

    @once
    def possible_keys(self) -> list[Column]:
        """The likeliest first."""
        usable = [one for one in near_the_ends(self.table) if one.variety > 1 and not _is_output(one)]
        usable = [one for one in usable if name_of(one.name).outcome < Says.LIKELY and not name_of(one.name).is_derived]
        usable.sort(
            key=lambda one: (evidence.has_fractions(one), not name_of(one.name).says(Meaning.IDENTIFIER), -one.variety)
        )
        return list(dict.fromkeys(self._among([self.hints.key]) + usable))

    @once
    def trial(self) -> Table | None:
        """The rows to try pairings on, or None if no case seems to repeat."""
        table = self.table
        if table.row_count <= _TRIED_ROWS:
            return table
        anchors = [one for one in self.possible_keys if one.variety * _TRIED_ROWS > table.row_count]
        for anchor in [one for one in anchors if not evidence.has_fractions(one)][:2]:
            if (rows := _rows_like_some(anchor)) is not None:
                wanted = {*near_the_ends(table), *self.spoken_for, *self._among([self.hints.key]), *self.candidates}
                kept = (one for one in table.columns if one in wanted or name_of(one.name).meaning)
                return replace(
                    table, columns=tuple(replace(one, cells=pa.chunked_array([one.text(rows)])) for one in kept)
                )
        return None

    @once
    def roles(self) -> tuple[str | None, list[str]]:
        """The outcome and the predictions. Where those are in doubt, the question comes after the table's shape."""
        picks = replace(self.hints.picks, actual=NO_COLUMN) if self.hints.outcomes_elsewhere else self.hints.picks
        picks = replace(picks, predictions=tuple(one.name for one in self._among(picks.predictions)))
        try:
            return find_columns(Profiles.of(self.table), picks).names
        except InputError:
            return None, []

    def _outputs_beside(self, column: Column) -> tuple[str, ...]:
        """Models that are numbered 0 and 1 look like predicted labels."""
        amounts = [one.name for one in near_the_ends(self.table) if one.is_numeric and one.variety > 2]
        if self.roles[0] is None and any(map(words.names_the_outcome, column.sample.labels.names)):
            return tuple(amounts[-1:])
        return tuple(name for name in self.roles[1] if name != column.name)

    def _codes(self, name: str) -> Ints:
        assert self.trial
        if name not in self._known_codes:
            self._known_codes[name] = codes_of(self.trial[name])
        return self._known_codes[name]

    def _cases(self, column: Column, keys: Sequence[str]) -> Cases:
        return reduce(Cases.split_by, map(self._codes, keys), Cases.of(self._codes(column.name)))

    def _grown_key(self, column: Column, besides: Collection[str | None]) -> tuple[Cases, list[str]]:
        cases, keys = self._cases(column, ()), list[str]()
        for key in [one for one in self.possible_keys if one is not column and one.name not in besides][:_MOST_KEYS]:
            checkpoint()
            finer = cases.split_by(self._codes(key.name))
            if finer.repeats < cases.repeats and finer.shared >= _SHARED:
                cases, keys = finer, [*keys, key.name]
            if not cases.repeats:
                break
        return cases, keys

    def _without_spare_keys(self, column: Column, cases: Cases, keys: list[str]) -> list[str]:
        """A key that these rows can do without may still be needed for the others of a large table."""
        for key in keys[::-1] if self.trial is self.table else ():
            fewer = [one for one in keys if one != key]
            keys = fewer if key != self.hints.key and self._cases(column, fewer).shape == cases.shape else keys
        return keys

    def _by_key(self, column: Column, kind: Kind) -> tuple[Cases, Long] | None:
        if (trial := self.trial) is None:
            return None
        cases, keys = self._grown_key(column, ())
        if not keys or cases.repeats * 10 > trial.row_count:
            return None
        # Finding the roles is slow, so most tables never get this far.
        actual, outputs = self.roles[0], self._outputs_beside(column)
        if {actual, *outputs} & set(keys):
            cases, keys = self._grown_key(column, {actual, *outputs})
        if (
            not keys
            or cases.repeats * 10 > trial.row_count
            or not all(map(trial.find, filter(None, [actual, *outputs])))
        ):
            return None
        long = Long(column.name, tuple(self._without_spare_keys(column, cases, keys)), True, actual, outputs, None)
        cases = cases.split_by(cases.turn) if cases.repeats else cases
        if actual is None:
            return (cases, long) if kind is Kind.MODELS or self.hints.outcomes_elsewhere else None
        # Few rows, or a rare class, can agree by chance.
        shares = np.bincount(codes_of(trial[actual])) / trial.row_count
        by_chance = (trial.row_count - cases.shape[0]) * (1 - shares @ shares) < 5 and kind is not Kind.MODELS
        return None if by_chance or cases.disagreements(trial[actual]).any() else (cases, long)

    def _by_position(self, column: Column) -> Long | None:
        """Runs that were written one after another have the same outcomes in the same order."""
        counts = column.labels.counts
        if len(set(counts.tolist())) > 1 or counts.sum() < self.table.row_count or not (actual := self.roles[0]):
            return None
        cases = Cases.of(column.labels.codes.astype(np.int64), by_position=True)
        outcome = self.table[actual]
        if cases.disagreements(outcome).any() or not is_shuffled(codes_of(outcome)[cases.rows[:_TRIED_ROWS, 0]]):
            return None
        return Long(column.name, (), True, actual, self._outputs_beside(column), None)

    def _is_in_doubt(self, column: Column, cases: Cases, long: Long) -> bool:
        """Rows of one case that differ in what a model would be given are more likely sides or visits."""
        assert self.trial
        values = column.sample.labels.names
        if all(map(is_number, values)) or cases.runs_by_case.mean() < 0.95 * len(values) or long.actual is None:
            return True
        others = [one for one in self.trial.columns if one.name not in (column.name, *long.keys, *long.outputs)]
        others = [one for one in others if not (words.is_about_a_prediction(one.name) or one.name == long.actual)]
        own = self.trial[column.name]
        others = [one for one in others if one.is_numeric and not evidence.are_relabelled(one, own)]
        return any(cases.varies(one) and not evidence.is_identifier(one, 3) for one in others[:_MOST_KEYS])

    def _pairing(self, column: Column, kind: Kind) -> Long | Question | None:
        if not (found := self._by_key(column, kind)):
            return self._by_position(column) if kind is not Kind.UNKNOWN else None
        (cases, long), trial = found, self.trial
        assert trial
        if not self.hints.model_column and not any(cases.varies(trial[name]) for name in long.outputs):
            return None
        # Under a column that merely has many values, each case has only a few of them.
        is_sparse = kind is Kind.UNKNOWN and cases.runs_by_case.mean() < column.variety / 2
        if is_sparse or any(cases.varies(trial[one.name]) for one in self.spoken_for):
            return None
        if kind is Kind.MODELS or not self._is_in_doubt(column, cases, long):
            return long
        values = listed(column.sample.labels.names, 4)
        text = f"Each case has a row for each value of {quoted(column.name)}: {values}. Are those different models?"
        return Question(Topic.MODEL_COLUMN, text, [column.name, NO_COLUMN])

    def stacked(self) -> Iterator[Stacked]:
        for column, kind in self.candidates.items():
            values = column.sample.labels.names
            if kind is Kind.UNKNOWN or len(values) < 2 or not self.roles[1] or self._has_a_role(column):
                continue
            # A "model" may be a car's, and "forest" a kind of land.
            methods, is_named = words.share_of_methods(values), words.names_models(column.name)
            are_models = methods >= 0.5 if is_named else methods == 1 and len(values) > 2
            if self.hints.model_column or are_models or is_named or kind is Kind.RUNS:
                apart = bool(self.hints.model_column or are_models) and column not in self.spoken_for
                yield Stacked(column.name, apart)

    def _has_a_role(self, column: Column) -> bool:
        """A column called "model" may also hold a model's answers."""
        actual, outputs = self.roles
        classes = evidence.class_keys(self.table[actual]) if actual else set()
        own = evidence.class_keys(column)
        holds_answers = (words.names_models(column.name) and own == {"0", "1"}) or own <= classes
        return column.name in (actual, *outputs) or (holds_answers and not self.hints.model_column)

    def result(self) -> Long | Stacked | Question | None:
        for column, kind in self.candidates.items():
            is_free = column not in self.spoken_for
            if is_free and (found := self._pairing(column, kind)) and column.name != self.roles[0]:
                return found if self._outputs_beside(column) else None
            # Models that the user set apart may go by a second name in another column.
            if kind is Kind.MODELS and not is_free:
                break
        return next(self.stacked(), None)


def find_pooled(table: Table, hints: Hints) -> Stacked | None:
    """Tasks or data sets that are still stacked once the models have been paired."""
    return next((one for one in _Search(table, replace(hints, model_column=None)).stacked() if not one.apart), None)


def find_long(table: Table, hints: Hints) -> Long | Stacked | Question | None:
    if hints.model_column == NO_COLUMN:
        return None
    search = _Search(table, hints)
    if hints.model_column:
        column = table[hints.model_column]
        if column in search.spoken_for:
            raise InputError(f"{quoted(column.name)} can't both name the models and filter or group the rows.")
        if not 2 <= column.variety <= MOST_MODELS:
            raise InputError(
                f"{quoted(column.name)} can't name the models: that takes from 2 to {MOST_MODELS} different values."
            )
        if hints.key and not hints.outcomes_elsewhere and search.roles[1] and not isinstance(search.result(), Long):
            # Pairing by the user's key then fails with the case that is at fault.
            return Long(column.name, (table[hints.key].name,), False, search.roles[0], tuple(search.roles[1]), None)
    return search.result()
