"""The sets of rows that the table can show."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from core.analysis.study import Study
from core.arrays import Ints, Mask
from core.comparison.models import Change, changed_rows
from core.evaluation.base import UNKNOWN
from core.evaluation.confusion import Cell
from core.evaluation.rule import Zone, Zones
from core.evaluation.scope import FILTERED_OUT, REFERENCE_ROW, USED
from core.results.comparisons import change_text
from core.results.rules.zones import name_among_zones, zone_name
from core.wording import capitalised, quoted

_UNLISTED = (FILTERED_OUT, REFERENCE_ROW)


@dataclass(frozen=True)
class RowSet:
    """Every row that no filter removes, and that is not of the reference. Subclasses pick fewer."""

    follows_cutoff: ClassVar[bool] = False

    def label(self, study: Study) -> str:
        return "All"

    def mask(self, study: Study) -> Mask | None:
        """None stands for every row of the file."""
        scope = study.prepared.scope
        codes = [scope.code_of(reason) for reason in _UNLISTED if reason in scope.reasons]
        return np.logical_and.reduce([scope.status != code for code in codes]) if codes else None

    def arranged(self, study: Study, rows: Ints) -> Ints:
        """Its rows in the order to list them in, unless the user sorts by a column."""
        return rows

    def count(self, study: Study) -> int | None:
        """None if counting would take a pass over the rows."""
        everything = study.table.row_count - sum(study.prepared.scope.left_out.get(one, 0) for one in _UNLISTED)
        return everything if type(self) is RowSet else None


def _rows_each_side(study: Study, flagged: bool) -> list[int]:
    """Rows under review are neither among the flagged nor among the others."""
    model = study.model
    rule = model.rule if flagged else model.rule.with_review
    sizes = zip(rule.flagged_rows(model.binary), map(len, model.binary.ranking.sides), strict=True)
    return [own if flagged else size - own for own, size in sizes]


@dataclass(frozen=True)
class InCell(RowSet):
    follows_cutoff: ClassVar[bool] = True
    cell: Cell

    def label(self, study: Study) -> str:
        return self.cell.label

    def mask(self, study: Study) -> Mask:
        return study.evaluation.rows_where(study.model.rule.decided_cells(study.model.binary) == self.cell)

    def count(self, study: Study) -> int:
        return _rows_each_side(study, flagged=self.cell in (Cell.TP, Cell.FP))[self.cell % 2]


@dataclass(frozen=True)
class InZone(RowSet):
    follows_cutoff: ClassVar[bool] = True
    zone: Zone

    def label(self, study: Study) -> str:
        name = name_among_zones if isinstance(study.model.rule, Zones) else zone_name
        return name(self.zone, study.model.binary)

    def mask(self, study: Study) -> Mask:
        evaluation = study.model.binary
        return evaluation.rows_where((study.model.rule.zones(evaluation) == self.zone) & (evaluation.truth >= UNKNOWN))

    def arranged(self, study: Study, rows: Ints) -> Ints:
        """Reviewers work through the top rows day by day, from the first place on."""
        queue = study.model.binary.queue if study.model.capacity and self.zone is Zone.POSITIVE else None
        return rows[np.lexsort((queue.places[rows], queue.lines.codes[rows]))] if queue else rows

    def count(self, study: Study) -> int:
        rule, evaluation = study.model.rule, study.model.binary
        if isinstance(rule, Zones):
            return sum(rule.band(self.zone, evaluation).flagged_rows(evaluation))
        return 0 if self.zone is Zone.REVIEW else sum(_rows_each_side(study, self.zone is Zone.POSITIVE))


@dataclass(frozen=True)
class LeftOut(RowSet):
    """For one reason, or for any."""

    reason: str | None = None

    def label(self, study: Study) -> str:
        return capitalised(self.reason or "left out")

    def mask(self, study: Study) -> Mask:
        scope = study.prepared.scope
        rows: Mask = scope.status == scope.code_of(self.reason) if self.reason else scope.status != USED
        return rows

    def count(self, study: Study) -> int:
        left_out = study.prepared.scope.left_out
        return left_out.get(self.reason, 0) if self.reason else sum(left_out.values())


@dataclass(frozen=True)
class Correct(RowSet):
    correct: bool

    def label(self, study: Study) -> str:
        return "Correct" if self.correct else "Incorrect"

    def mask(self, study: Study) -> Mask:
        evaluation = study.model.multiclass
        rows: Mask = evaluation.judged & ((evaluation.truth == evaluation.predicted) == self.correct)
        return rows

    def count(self, study: Study) -> int | None:
        cells = study.model.multiclass.matrix.counts
        right = cells.trace()
        return int(right if self.correct else cells.sum() - right) if study.evaluation.weights is None else None


@dataclass(frozen=True)
class InClassCell(RowSet):
    """Each side lists places in the classes. With no `actual`, any outcome or none will do."""

    actual: tuple[int, ...]
    predicted: tuple[int, ...]

    def label(self, study: Study) -> str:
        def name(codes: tuple[int, ...]) -> str:
            return quoted(study.model.multiclass.classes[codes[0]], 24) if len(codes) == 1 else "another class"

        predicted = f"predicted {name(self.predicted)}"
        return f"Really {name(self.actual)}, {predicted}" if self.actual else capitalised(predicted)

    def mask(self, study: Study) -> Mask:
        evaluation = study.model.multiclass
        really = np.isin(evaluation.truth, self.actual) if self.actual else evaluation.truth >= UNKNOWN
        return evaluation.rows_where(really & np.isin(evaluation.predicted, self.predicted))


@dataclass(frozen=True)
class Changed(RowSet):
    follows_cutoff: ClassVar[bool] = True
    before: str
    after: str
    change: Change

    def label(self, study: Study) -> str:
        return capitalised(change_text(self.change, study.model.binary))

    def mask(self, study: Study) -> Mask:
        models = {model.name: model for model in study.models}
        if not {self.before, self.after} <= set(models):  # One has been unticked since.
            return np.zeros(study.table.row_count, bool)
        return changed_rows(models[self.before], models[self.after], self.change)
