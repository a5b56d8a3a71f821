"""The confusion grid, for two classes and for several."""

import numpy as np

from core.analysis.study import Study
from core.arrays import Floats, Ints
from core.charts.axis import Axis
from core.charts.chart import Chart, Hit, Live, chart, fixed_caption
from core.charts.grouped import grid_link
from core.charts.inks import BLUE, CELL_INKS, FAINT, ORANGE, REVIEW_INK
from core.charts.layers import Boxes, Layer, Text
from core.decisions.model import Model
from core.evaluation.confusion import Cell
from core.evaluation.cutoff_text import rule_text
from core.evaluation.multiclass import Multiclass
from core.evaluation.rule import Zone
from core.metrics.metric import Effort
from core.results.rows.columns import Rows
from core.results.rows.ranges import NO_GROUP, InCells
from core.results.rows.row_sets import InCell, InClassCell, InZone
from core.results.rules.zones import outcomes_by_zone, prediction_labels
from core.roles.roles import Task
from core.wording import amount, counted, percent, quoted

MOST_CLASSES_SHOWN = 50
_HALF = 0.485
# The cells of each prediction, for the actual positives and negatives. Rows under review are in none.
_CELLS = {Zone.POSITIVE: (Cell.TP, Cell.FP), Zone.REVIEW: (None, None), Zone.NEGATIVE: (Cell.FN, Cell.TN)}


def _two_classes(model: Model, is_turned: bool) -> Chart:
    """A grid that `is_turned` has the predictions down its side."""
    evaluation, predictions = model.binary, prediction_labels(model)
    names, whole = (evaluation.positive, evaluation.negative), "the file" if evaluation.prevalence else "all"
    grid = {
        (zone, side): (side, place) if is_turned else (place, side)
        for place, zone in enumerate(predictions)
        for side in (0, 1)
    }
    titles = [("Predicted", tuple(predictions.values())), ("Actual", names)][:: -1 if is_turned else 1]
    width, height = (len(labels) for _, labels in titles)

    def live(study: Study, effort: Effort) -> Live:
        rule, total, layers = study.model.rule, study.model.counts.total, list[Layer]()
        found = outcomes_by_zone(rule, evaluation)
        for (zone, side), (x, y) in grid.items():
            count = found[zone][side]
            layers.append(Text(x, y - 0.13, amount(count), scale=2.1, bold=True, room=(0.9, 0.42)))
            layers.append(Text(x, y + 0.31, f"{percent(count / total)} of {whole}", scale=0.9, room=(0.9, 0.2)))
        when = f" when {rule_text(rule, evaluation)}" if evaluation.has_scores else ""
        sizes = zip(Cell, (*found[Zone.POSITIVE], *found[Zone.NEGATIVE]), strict=True)
        told = ", ".join(counted(size, cell.label.lower()) for cell, size in sizes)
        told += f", {amount(sum(found[Zone.REVIEW]))} to review" * (Zone.REVIEW in predictions)
        return Live(tuple(layers), f"Predicted {quoted(evaluation.positive, 18)}{when}", told)

    def hit(study: Study, x: float, y: float) -> Hit | None:
        if not (square := next((one for one, place in grid.items() if place == (round(x), round(y))), None)):
            return None
        zone, side = square
        really = f"Really {quoted(names[side])}"
        if (cell := _CELLS[zone][side]) is None:
            return Hit(f"{really}, and under review. Click to see all the rows under review.", rows=InZone(zone))
        return Hit(f"{really}, predicted {quoted(predictions[zone])}. Click to see these rows.", rows=InCell(cell))

    def places_of(study: Study, rows: Rows) -> Ints:
        places = np.full((len(Zone), 2), NO_GROUP)
        for square, (x, y) in grid.items():
            places[square] = y * width + x
        truth = evaluation.truth[rows]
        return np.where(truth < 0, NO_GROUP, places[study.model.rule.zones(evaluation, rows), (truth == 0) * 1])

    cells: list[Layer] = []
    for (zone, side), (x, y) in grid.items():
        cell = _CELLS[zone][side]
        ink, label = (REVIEW_INK, "To review") if cell is None else (CELL_INKS[cell], cell.label)
        cells.append(Boxes(x - _HALF, x + _HALF, y - _HALF, y + _HALF, ink, opacity=0.34))
        cells.append(Text(x, y + 0.14, label, room=(0.9, 0.22)))
    across, down = Axis.of_names(*titles[0]), Axis.of_names(*titles[1], downwards=True)
    return Chart(across, down, tuple(cells), live, hit, link=grid_link(width, places_of, InCells, height))


def _largest_classes(evaluation: Multiclass) -> tuple[list[tuple[int, ...]], list[str], Floats]:
    """Past the limit, the smallest classes share the last row and column."""
    matrix = evaluation.matrix
    if len(matrix.labels) <= MOST_CLASSES_SHOWN:
        return [(code,) for code in matrix.codes.tolist()], list(matrix.labels), matrix.counts
    by_size = np.argsort(-matrix.counts.sum(1), kind="stable")
    kept, rest = np.sort(by_size[: MOST_CLASSES_SHOWN - 1]), by_size[MOST_CLASSES_SHOWN - 1 :]
    order, starts = np.append(kept, rest), np.arange(MOST_CLASSES_SHOWN)
    counts = np.add.reduceat(np.add.reduceat(matrix.counts[np.ix_(order, order)], starts, 0), starts, 1)
    groups = [*((code,) for code in matrix.codes[kept].tolist()), tuple(matrix.codes[rest].tolist())]
    return groups, [*(matrix.labels[place] for place in kept), f"{len(rest):,} others"], counts


def _several_classes(evaluation: Multiclass) -> Chart:
    groups, names, counts = _largest_classes(evaluation)
    size = len(names)
    shares = counts / np.maximum(counts.sum(1, keepdims=True), 1e-300)
    layers: list[Layer] = []
    right = np.eye(size, dtype=bool)
    for cells, ink, label in ((counts == 0, FAINT, ""), (right, BLUE, "Correct"), (~right, ORANGE, "Incorrect")):
        y, x = np.nonzero(cells if ink is FAINT else cells & (counts > 0))
        opacity = 0.35 if ink is FAINT else 0.15 + 0.5 * np.sqrt(shares[y, x])
        layers.append(Boxes(x - _HALF, x + _HALF, y - _HALF, y + _HALF, ink, label, opacity))
    for row, column in np.argwhere(counts > 0).tolist():
        lift = 0.12 if size <= 5 else 0
        layers.append(
            Text(column, row - lift, amount(counts[row, column]), bold=row == column, room=(0.94, 0.94 - 4 * lift))
        )
        if lift:
            layers.append(Text(column, row + 0.22, percent(shares[row, column]), scale=0.85, room=(0.9, 0.35)))

    def hit(study: Study, x: float, y: float) -> Hit | None:
        row, column = round(y), round(x)
        if not (0 <= row < size and 0 <= column < size):
            return None
        text = f"{counted(counts[row, column])} really {quoted(names[row])}, predicted {quoted(names[column])}"
        return Hit(
            f"{text} ({percent(shares[row, column])} of the class).", rows=InClassCell(groups[row], groups[column])
        )

    # Long names don't fit under narrow columns, so they are numbered.
    numbered = size * max(map(len, names)) > 60 and max(map(len, names)) > 3
    across = tuple(str(place + 1) for place in range(size)) if numbered else tuple(names)
    down = tuple(f"{place + 1} · {name}" for place, name in enumerate(names)) if numbered else tuple(names)
    correct = amount(evaluation.matrix.counts.trace())
    caption = f"{correct} of {counted(counts.sum())} correct, shaded by actual class"
    x_axis = Axis.of_names("Predicted (numbered as the rows)" if numbered else "Predicted", across)
    lines = np.full(len(evaluation.classes), NO_GROUP)
    for place, group in enumerate(groups):
        lines[list(group)] = place

    def cells_of(study: Study, rows: Rows) -> Ints:
        truth, predicted = evaluation.truth[rows], evaluation.predicted[rows]
        return np.where(truth >= 0, lines[truth] * size + lines[predicted], NO_GROUP)

    y_axis, link = Axis.of_names("Actual", down, downwards=True), grid_link(size, cells_of)
    return Chart(x_axis, y_axis, tuple(layers), fixed_caption(caption), hit, (size, size), link=link)


@chart(
    "confusion",
    "Confusion matrix",
    "classes and outcomes",
    lambda study: study.has_outcomes and study.roles.task in (Task.BINARY, Task.MULTICLASS),
    quick=lambda study: study.binary,
)
def confusion(study: Study) -> Chart:
    if isinstance(study.evaluation, Multiclass):
        return _several_classes(study.evaluation)
    # A 2×2 table is shown the way that it was typed or saved. Its first column is what ran down its side.
    is_turned = study.source.layout.crosstab and study.table.names[0] != study.roles.actual
    return _two_classes(study.model, is_turned)
