"""Guesses which column is the outcome, and which columns are predictions."""

from collections import defaultdict
from dataclasses import dataclass

from core.problems import InputError, NothingToJudge, Question, Topic
from core.reading.column import Column
from core.reading.table import Table
from core.roles import evidence, names
from core.roles.roles import NO_COLUMN, RolePicks
from core.wording import listed, quoted

WHICH_OUTCOME = "Which column says what really happened?"


@dataclass(frozen=True)
class Found:
    actual: Column | None
    predictions: list[Column]
    notes: list[str]


def _shares_labels(labels: Column, outcome: Column) -> bool:
    if not (evidence.could_hold_classes(labels) and evidence.could_hold_classes(outcome)):
        return False
    predicted, actual = evidence.class_keys(labels), evidence.class_keys(outcome)
    if labels.is_numeric:
        return predicted <= actual and len(actual) <= 2 * len(predicted) and len(actual) <= 20
    return len(predicted & actual) * 2 >= len(predicted)


def class_columns(outcome: Column, candidates: list[Column]) -> list[Column]:
    """The numeric columns that are named after the outcome's classes."""
    if not evidence.could_hold_classes(outcome):
        return []
    finder = names.ClassFinder(outcome.labels.names)
    by_rest: dict[str, list[Column]] = defaultdict(list)
    for column in candidates:
        if column is not outcome and (found := finder.exactly(column.name)) and column.is_numeric:
            by_rest[found[1]].append(column)
    chosen: set[Column] = set()
    for rest, columns in by_rest.items():
        # Indicator columns are named after classes too, but hold only 0 and 1.
        shares = [one for one in columns if not evidence.is_whole(one) and evidence.lies_in_unit_range(one)]
        if names.words(rest) in ((), ("class",)) or (len(shares) > 1 and evidence.sum_to_one(columns)):
            chosen.update(columns if len(shares) * 2 > len(columns) else shares)
        chosen.update(column for column in columns if names.prediction_strength(column.name))
    return [column for column in candidates if column in chosen]


def _outcome_evidence(column: Column, named: list[Column], others: list[Column], probabilities: bool) -> float:
    points: float = (0, 1, 3, 5)[names.outcome_strength(column.name)]
    if any(names.points_to_column(prediction.name, column.name) for prediction in named[:20]):
        points += 4
    if probabilities and column.is_numeric and column.variety > 2 and not evidence.could_hold_classes(column):
        return 0
    if 1 < column.variety <= 50 or points:
        by_class = class_columns(column, named if column.is_numeric and not points else others)
        finder = names.ClassFinder(column.sample.labels.names if column.variety <= 50 else ())
        if len(by_class) > 1:
            points += 2 if column.is_numeric else 4
        elif any(finder.loosely(prediction.name) for prediction in named[:20]):
            points += 1 if column.is_numeric else 3
        if any(_shares_labels(prediction, column) for prediction in named[:20]):
            points += 2
    return points + 0.5 * evidence.has_two_values(column) if points > 1 else points


class _Guesser:
    def __init__(self, table: Table, picks: RolePicks) -> None:
        self.table = table
        self.picks = picks
        self.notes: list[str] = []
        self.joined = [table[ours] for _, ours in table.joined]
        self.given = [table[name] for name in (*picks.predictions, *(name for _, name in picks.class_scores))]
        self.actual = table[dict(table.joined).get(picks.actual, picks.actual)] if picks.actual else None
        reserved = {table[name] for name in (picks.weight, picks.count) if name} | {self.actual}
        self.free = [column for column in table.columns if column not in reserved]
        self.named = self.given or self._named_predictions()

    def _is_identifier(self, column: Column) -> bool:
        return evidence.is_identifier(column, len(self.table.columns))

    def _named_predictions(self) -> list[Column]:
        shared_names = {theirs for theirs, ours in self.table.joined if theirs != ours}
        named = [
            column
            for column in self.free
            if column not in self.joined
            and (names.prediction_strength(column.name) or column.name in shared_names)
            and column.variety
            and not self._is_identifier(column)
            and (column.is_numeric or (evidence.could_hold_classes(column) and not evidence.is_free_text(column)))
        ]
        # Text under a name such as "model" or "risk group" is rarely a predicted label.
        named = [
            column
            for column in named
            if column.is_numeric or names.prediction_strength(column.name) != 1 or len(self.free) == 2
            if column.is_numeric or len(named) == 1 or column.variety > 1 or names.prediction_strength(column.name) == 2
        ]
        original = [column for column in named if not names.EXPORTED.match(column.name) or column.is_numeric]
        if original or not any(column.name == "Accuracy type" for column in self.free):
            return original or named
        return []

    def _plain(self, besides: list[Column], most: int) -> list[Column]:
        """Up to `most` columns that have no other part to play."""
        plain: list[Column] = []
        excluded = set(besides)
        for column in self.free:
            aside = (
                column in excluded
                or names.describes_a_score(column.name)
                or names.says(column.name, names.DERIVED)
                or names.EXPORTED.match(column.name)
            )
            if aside or not column.variety or self._is_identifier(column) or evidence.is_likely_weight(column):
                continue
            if not any(
                evidence.are_relabelled(column, other) for other in plain + ([self.actual] if self.actual else [])
            ):
                plain.append(column)
            if len(plain) == most:
                break
        return plain

    def _by_evidence(self) -> Column | None:
        named = set(self.named)
        candidates = [
            column
            for column in self.joined or self.free
            if column not in named
            and not names.EXPORTED.match(column.name)
            and not names.says(column.name, names.DERIVED)
            and (column.variety or names.outcome_strength(column.name) == 3)
            and not self._is_identifier(column)
        ]
        scores = [column for column in self.named if column.is_numeric]
        probabilities = bool(scores) and all(names.says(column.name, names.PROBABILITY) for column in scores)
        points = {
            column: _outcome_evidence(column, self.named, self.free, probabilities)
            + 4 * any(theirs != ours == column.name for theirs, ours in self.table.joined)
            for column in candidates
        }
        most = max(points.values(), default=0)
        best = [column for column in candidates if most and points[column] >= most - 0.25]
        if most == 1 and len(self._plain(self.named, 2)) > 1:
            raise Question(Topic.ACTUAL, WHICH_OUTCOME, [column.name for column in best])
        if not all(evidence.are_relabelled(best[0], other) for other in best[1:]):
            raise Question(Topic.ACTUAL, WHICH_OUTCOME, [column.name for column in best])
        return best[0] if best else None

    def _by_elimination(self) -> Column | None:
        besides = self.named + ([column for column in self.free if column not in self.joined] if self.joined else [])
        plain = self._plain(besides, 3)
        if not plain:
            # With nothing else on offer, a yes-or-no column named "correct" or "error" is the outcome.
            plain = [
                column
                for column in self.free
                if column not in besides and not names.EXPORTED.match(column.name) and evidence.has_two_values(column)
            ]
        if not (self.named or self.joined):
            two_valued = [column for column in plain if evidence.has_two_values(column)]
            scores = [column for column in plain if column.is_numeric and column not in two_valued]
            return two_valued[0] if len(plain) == 2 and len(two_valued) == len(scores) == 1 else None
        says_probability = any(names.says(column.name, names.PROBABILITY) for column in self.named)
        if len(plain) == 1 and not (says_probability and plain[0].is_numeric and plain[0].variety > 20):
            return plain[0]
        if self.joined:
            raise Question(Topic.ACTUAL, WHICH_OUTCOME, [column.name for column in self.joined])
        return None

    def _ask_if_tracked(self) -> None:
        scores = [column for column in self.named if column.is_numeric][:5]
        fits = {
            column.name: max(evidence.r_squared(column, score) for score in scores)
            for column in self._plain(self.named, 500)
            if scores and column.is_numeric
        }
        tracked = sorted((name for name in fits if fits[name] > 0), key=lambda name: -fits[name])
        if all(map(evidence.lies_in_unit_range, scores)):
            # Probabilities track another model's more closely than any outcome.
            tracked.sort(key=lambda name: not evidence.has_two_values(self.table[name]))
        if tracked:
            raise Question(Topic.ACTUAL, f"{WHICH_OUTCOME} The predictions track {quoted(tracked[0])}.", tracked)

    def _predictions(self) -> list[Column]:
        if self.given:
            return self.given
        by_class = class_columns(self.actual, self.free) if self.actual else []
        chosen = {*by_class, *self.named} - {self.actual}
        if chosen:
            return [column for column in self.free if column in chosen]
        plain = self._plain([self.actual, *self.joined] if self.actual else [], 2)
        if len(plain) == 1 and (plain[0].is_numeric or (self.actual and evidence.could_hold_classes(plain[0]))):
            return plain
        options = [
            column.name
            for column in self._plain([self.actual] if self.actual else [], 200)
            if column.is_numeric or (column.variety <= 50 and not column.is_all_different)
        ]
        if not options:
            raise NothingToJudge(
                f"{self.table.path.name} has no column of scores, predicted labels or predicted values. "
                f"Its columns are {listed(self.table.names)}."
            )
        options.sort(
            key=lambda name: not (evidence.lies_in_unit_range(self.table[name]) and self.table[name].variety > 2)
        )
        raise Question(Topic.PREDICTION, "Which column holds the model's predictions?", options)

    def found(self) -> Found:
        if self.picks.actual is None:
            self.actual = self._by_evidence() or self._by_elimination()
            if self.actual is None:
                self._ask_if_tracked()
        predictions = self._predictions()
        if self.actual in predictions:
            raise InputError(f"{quoted(self.actual.name)} can't be both the outcome and the prediction.")
        if self.actual is not None and not self.actual.variety:
            self.notes.append(f"{quoted(self.actual.name)} is empty, so the rows get predictions but no verdicts.")
            self.actual = None
        elif self.actual is None and self.picks.actual != NO_COLUMN:
            self.notes.append("No column seems to say what really happened, so the rows get predictions only.")
        return Found(self.actual, predictions, self.notes)


def find_columns(table: Table, picks: RolePicks) -> Found:
    return _Guesser(table, picks).found()
