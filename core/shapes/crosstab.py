"""A 2×2 table of counts, as a paper prints it, becomes four rows with a count each."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from core.problems import InputError, Question, Topic
from core.reading.column import Column
from core.reading.labels import label_key
from core.reading.numbers import looks_numeric, typed_number
from core.reading.options import NO_HEADER
from core.reading.table import Lines, Table
from core.reading.totals import SUMMARY_LABELS
from core.roles.class_names import answer_in
from core.roles.names import SCORES, name_of
from core.roles.roles import RolePicks, Task
from core.roles.vocabulary import Meaning, words
from core.shapes.layout import Layout, Shaped
from core.wording import listed

ACTUAL, PREDICTED, COUNT = "Actual", "Predicted", "Count"
# What the two sides are called while nothing says which is which.
ROWS, COLUMNS = "Rows of the table", "Columns of the table"

# How far a word such as "predicted" or "actual" leans.
_SURE = 2
_TOTALS = SUMMARY_LABELS | {"all"}
_CELLS = ("tp", "fp", "fn", "tn")
_TESTS = {"test", "screen", "screening", "assay", "flagged"}
_STANDARDS = {"reference", "condition", "standard"}
_SIGNS = {"+": 1, "present": 1, "+ve": 1, "-": -1, "absent": -1, "-ve": -1}


def typed_table(tp: object, fp: object, fn: object, tn: object) -> str:
    """The text of a file that holds these counts."""
    return f"{PREDICTED} \\ {ACTUAL}\tPositive\tNegative\nPositive\t{tp}\t{fp}\nNegative\t{fn}\t{tn}\n"


def _leaning(label: str) -> int:
    """Above 0 for a class such as yes, D+ or disease, and below 0 for their opposites."""
    key, name = label_key(label.replace("–", "-")), name_of(label)
    if sign := re.search(r"([+-](?:ve)?)\)?$|\b(present|absent)\b", key):
        return 2 * _SIGNS[sign[1] or sign[2]]
    answers = {answer_in(word) for word in (key, *(word for word in name.words if len(word) > 1 or word.isdigit()))}
    if name.is_negated or False in answers:
        return -2
    return 2 if True in answers else name.says(Meaning.SOUGHT) - name.says(Meaning.USUAL)


def _truthfulness(text: str) -> int:
    """Above 0 if the words speak of what happened, and below 0 if of a prediction or a test."""
    name, own = name_of(text), set(words(text))
    if name.says(Meaning.PREDICTED | Meaning.METHOD):
        return -_SURE
    if name.says(Meaning.TRUTH | Meaning.TARGET) or own & _STANDARDS or own == {"y", "test"}:
        return _SURE
    return -_SURE if own & _TESTS or name.says(Meaning.OUTPUT) else int(name.says(Meaning.SOUGHT))


@dataclass(frozen=True)
class _Side:
    """The table's rows or its columns. `title` has the words that are about both `labels`."""

    title: str
    labels: tuple[str, ...]

    @staticmethod
    def of(title: str, cells: Sequence[str]) -> "_Side":
        """From "Predicted yes" and "Predicted no", the classes are yes and no."""
        first, second = (re.split(r"[\s_:=]+", cell) for cell in cells)
        shared = [word for word in first if word.casefold() in map(str.casefold, second)]
        aside = {word.casefold() for word in shared if abs(_truthfulness(word)) == _SURE}
        labels = tuple(" ".join(word for word in own if word.casefold() not in aside) for own in (first, second))
        return _Side(" ".join((title, *shared)), labels if aside and all(labels) else tuple(cells))

    @property
    def truthfulness(self) -> int:
        """Without a telling title, classes such as sick and healthy are likelier to be what happened."""
        return _truthfulness(self.title) or int(any(name_of(label).says(Meaning.SOUGHT) for label in self.labels))

    @property
    def positive(self) -> int | None:
        first, second = map(_leaning, self.labels)
        return None if first == second else int(first < second)


def _with_titles_in_the_corner(grid: list[list[str]]) -> list[list[str]]:
    """The rows' title may have a line of its own, as pandas prints it, or a column, as merged cells give it."""
    head, first, *rest = grid
    if first[0] and not any(first[1:]):
        return [[f"{first[0]} \\ {head[0]}", *head[1:]], *rest]
    titles = {row[0] for row in grid[1:] if label_key(row[0]) not in _TOTALS} - {""}
    if len(head) > 3 and len(titles) == 1 and not (head[0] or head[1]):
        return [[titles.pop(), *head[2:]], *([row[1] or row[0], *row[2:]] for row in grid[1:])]
    return grid


def _grid(table: Table) -> list[list[str]]:
    """The cells with their headings, and without totals."""
    rows, by_cell = np.arange(table.row_count), {name.lower(): name for name in table.names}
    if table.row_count == 1 and sorted(by_cell) == sorted(_CELLS):
        counts = (" ".join(table[by_cell[cell]].text(rows)[0].as_py().split()) for cell in _CELLS)
        return [line.split("\t") for line in typed_table(*counts).splitlines()]
    grid = [list(row) for row in zip(*(column.text(rows).to_pylist() for column in table.columns), strict=True)]
    if table.settings.header_row != NO_HEADER:
        grid.insert(0, ["" if name in ("Column 1", "Column 2", "Row name") else name for name in table.names])
    grid = [[cell.strip() for cell in row] for row in grid]
    grid = _with_titles_in_the_corner(grid) if grid[1:] else grid
    grid = [row for place, row in enumerate(grid) if not place or label_key(row[0]) not in _TOTALS]
    kept = [place for place, cell in enumerate(grid[0]) if not place or label_key(cell) not in _TOTALS]
    return [[row[place] for place in kept] for row in grid]


def _pairing(rows: _Side, columns: _Side) -> tuple[int, int] | None:
    """A row and a column that stand for the same class: the positive one, if the names tell."""
    row_keys, column_keys = ([label_key(label) for label in side.labels] for side in (rows, columns))
    if sorted(row_keys) == sorted(column_keys) and len(set(row_keys)) == 2:
        return (row := rows.positive or 0), column_keys.index(row_keys[row])
    return None if rows.positive is None or columns.positive is None else (rows.positive, columns.positive)


def count_from(text: str) -> int | None:
    """None unless it is a whole number of cases. A point before three digits can then only set off thousands."""
    if not looks_numeric(text) or "%" in text:
        return None
    value = typed_number(text, mark="," if re.fullmatch(r"[1-9][0-9]{0,2}(\.[0-9]{3})+", text) else ".")
    return int(value) if value >= 0 and value.is_integer() else None


def _count(cell: str, table: Table, row: str, column: str) -> str:
    if (count := count_from(cell)) is None:
        raise InputError(
            f"{table.path.name} looks like a 2×2 table, but it has {cell} for {listed((row, column))}. "
            "Give each cell as a whole number of cases."
        )
    return str(count)


def unfolded(table: Table, picks: RolePicks) -> Shaped | None:
    """None for any other table. Of the four rows, the first and the last are those where both sides agree."""
    if not (table.row_count <= 4 and 3 <= len(table.columns) <= 5):
        return None
    if any(name and table.find(name) for name in {picks.actual, *picks.predictions} - {ACTUAL, PREDICTED}):
        return None
    (corner, *headings), *body = _grid(table)
    if (len(headings), len(body)) != (2, 2) or looks_numeric(corner):
        return None
    if not all(looks_numeric(cell) for row in body for cell in row[1:]):
        return None
    row_title, column_title, *_ = (*re.split(r"[\\/↓|]| vs?\.? ", corner), "")
    rows, columns = _Side.of(row_title, [row[0] for row in body]), _Side.of(column_title, headings)
    if any(name_of(one).says(SCORES) for one in headings) or (pair := _pairing(rows, columns)) is None:
        return None
    cells = [(row, column) for row in (pair[0], 1 - pair[0]) for column in (pair[1], 1 - pair[1])]
    lean = rows.truthfulness - columns.truthfulness
    names = (ACTUAL, PREDICTED) if lean > 0 else (PREDICTED, ACTUAL) if lean else (ROWS, COLUMNS)
    by_row, by_column = ([side.labels[at], side.labels[1 - at]] for side, at in zip((rows, columns), pair, strict=True))
    if lean:  # Both sides get the outcome's names for the classes.
        by_row = by_column = by_row if lean > 0 else by_column
    texts = {
        names[0]: [label for label in by_row for _ in by_column],
        names[1]: by_column * 2,
        COUNT: [_count(body[row][column + 1], table, body[row][0], headings[column]) for row, column in cells],
    }
    made = tuple(Column(name, pa.chunked_array([own], pa.string())) for name, own in texts.items())
    side = "rows" if lean > 0 else "columns"
    note = f"This is read as a 2×2 table of counts, with what really happened in the file's {side}."
    is_guess = 0 < abs(lean) < 2 * _SURE
    table = replace(table, columns=made, lines=Lines(), notes=(), doubts=())
    return Shaped(table, Layout(crosstab=True), notes=(note,) * is_guess)


def picks_for_crosstab(table: Table, picks: RolePicks) -> RolePicks:
    """Fills in what the table's layout says. Raises `Question` if it does not say which side is the outcome."""
    sides = table.names[:2]
    if picks.actual is None and not picks.predictions and ACTUAL not in sides:
        text = "This is a 2×2 table of counts. Do its rows or its columns say what really happened?"
        raise Question(Topic.ACTUAL, text, (COLUMNS, ROWS), is_toss_up=True)
    predicted = [table[name].name for name in picks.predictions]
    unpicked = next((name for name in sides if name not in predicted), None) if predicted else ACTUAL
    actual = unpicked if picks.actual is None else picks.actual and table[picks.actual].name
    if actual not in sides:
        return replace(picks, count=picks.count or COUNT, weight=None)
    other = sides[1 - sides.index(actual)]
    classes, labels = (table[name].text(np.array([0, 3])).to_pylist() for name in (actual, other))
    pairs = tuple(pair for pair in zip(labels, classes, strict=True) if label_key(pair[0]) != label_key(pair[1]))
    return replace(
        picks,
        actual=actual,
        predictions=picks.predictions or (other,),
        task=picks.task or Task.BINARY,
        positive=picks.positive or (classes[0] if _leaning(classes[0]) > _leaning(classes[1]) else None),
        same_class=picks.same_class or pairs,
        count=None if picks.weight else picks.count or COUNT,
    )
