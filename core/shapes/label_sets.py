"""A set of labels in one cell, such as spam|abuse, becomes a column of 0 and 1 for each label."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Mask
from core.problems import InputError, Question, Topic
from core.reading.cells import spelled
from core.reading.column import Column
from core.reading.labels import NO_LABEL, label_key, label_order
from core.reading.table import Table, near_the_ends
from core.roles.class_names import ClassFinder
from core.roles.names import Says, name_of
from core.roles.roles import NO_COLUMN, RolePicks, Task
from core.shapes.layout import LabelSets, Shaped
from core.wording import counted, listed, quoted

MOST_LABELS = 200
NO_LABELS, UNKNOWN_LABELS = "empty", "missing"
BLANK_MEANINGS = {NO_LABELS: "No labels apply", UNKNOWN_LABELS: "Not known: leave them out"}
_COMMON_SHARE = 0.05
_SEPARATORS = "|;,"
_EMPTY = {"none", "set()", ""}
_QUOTED = re.compile(r"""'([^']*)'|"([^"]*)\"""")


def _is_bracketed(cell: str) -> bool:
    return cell[:1] + cell[-1:] in ("[]", "{}", "()")


def _labels_in(cell: str, separator: str) -> list[str]:
    parts = cell.split(separator)
    if _is_bracketed(cell):
        parts = ["".join(found) for found in _QUOTED.findall(cell)] or cell[1:-1].split(",")
    return [part.strip() for part in parts if part.strip().casefold() not in _EMPTY]


def _holds_sets(columns: list[Column], separator: str) -> bool:
    """A class may have a comma in its name, or be a path such as sport|tennis. Labels also occur in other company."""
    cells = {cell for column in columns for cell in column.sample.labels.names}
    lists = [[label_key(label) for label in _labels_in(cell, separator)] for cell in cells]
    sets = {frozenset(labels) for labels in lists}
    several = [labels for labels in sets if len(labels) > 1]
    uses = Counter(label for labels in sets for label in labels)
    # A sequence, such as a tag for each word, holds some labels twice.
    if not several or sum(len(set(labels)) < len(labels) for labels in lists) * 20 > len(lists):
        return False
    if all(_is_bracketed(cell) or cell.casefold() in _EMPTY for cell in cells):
        return len({len(labels) for labels in sets}) > 1 or len(sets) > len(uses)
    in_company = {label for labels in several for label in labels}
    alone = sum(frozenset([label]) in sets for label in in_company)
    # The top of a hierarchy is in every cell with its own branches, which are in no other company.
    mingling = sum(uses[label] > 1 for label in in_company)
    is_ragged = len({len(labels) for labels in sets}) > 1
    are_few = len(uses) * 2 <= len(columns[0].sample.cells) or len(uses) <= 12
    mingle = mingling * 3 > len(in_company) * 2 and is_ragged
    return are_few and mingle and (alone * 2 > len(in_company) or len(sets) > 1.5 * len(uses))


def _could_hold_sets(column: Column) -> bool:
    """[3] passes for a number."""
    if not (column.is_text or pa.types.is_dictionary(column.cells.type)) or column.variety < 2:
        return False
    return not column.is_numeric or pc.starts_with(spelled(column.sample.cells.chunk(0)), "[").true_count > 0


def find_label_sets(table: Table, picks: RolePicks) -> LabelSets | None:
    if picks.task is Task.MULTICLASS or picks.actual == NO_COLUMN:
        return None
    names = {column: name_of(column.origin or column.name) for column in near_the_ends(table)}
    likeliest = max(names, key=lambda one: names[one].outcome)
    actual = table.find(picks.actual or "") or (likeliest if names[likeliest].outcome >= Says.LIKELY else None)
    if not (actual and _could_hold_sets(actual)):
        return None
    given = [column for name in picks.predictions if (column := table.find(name))]
    named = [one for one in given or names if (given or names[one].prediction is Says.SURELY) and one is not actual]
    predictions = list(filter(_could_hold_sets, named))
    separator = next((one for one in _SEPARATORS if _holds_sets([actual, *predictions], one)), None)
    # A model that may answer with several classes does not turn an outcome of one class into a set.
    if separator is None or all(len(_labels_in(cell, separator)) == 1 for cell in actual.sample.labels.names):
        return None
    known = {label_key(label) for cell in actual.labels.names for label in _labels_in(cell, separator)}
    predictions = [one for one in predictions if any(label_key(label) in known for label in _all_in(one, separator))]
    spellings = {label_key(label): label for one in (*predictions, actual) for label in _all_in(one, separator)}
    labels = sorted(spellings.values(), key=label_order)
    finder = ClassFinder(labels)
    numeric = [one for one in table.columns if finder.exactly(one.name) and one.is_numeric and one.variety > 2]
    scores = {found[0]: one.name for one in reversed(numeric) if (found := finder.exactly(one.name))}
    if not predictions:
        labels = [label for label in labels if label in scores]
    if len(labels) < 2:
        return None
    if len(labels) > MOST_LABELS:
        raise InputError(
            f"{quoted(actual.name)} holds sets of {len(labels):,} different labels, and at most {MOST_LABELS} can be "
            "judged. Keep the labels that matter, or take each set as one class (--task multiclass)."
        )
    return LabelSets(
        actual.name, tuple(one.name for one in predictions), separator, tuple(labels), tuple(scores.items())
    )


def _all_in(column: Column, separator: str) -> list[str]:
    return [label for cell in column.labels.names for label in _labels_in(cell, separator)]


def outcome_of(label: str) -> str:
    return f"{label} (actual)"


def _prediction_of(label: str, sets: LabelSets, column: str) -> str:
    return f"{label} ({column if len(sets.predictions) > 1 else 'predicted'})"


def columns_by_outcome(sets: LabelSets) -> dict[str, tuple[str, ...]]:
    """Each label's outcome, with its predictions."""
    scores = dict(sets.scores)
    return {
        outcome_of(label): (
            *filter(None, [scores.get(label)]),
            *(_prediction_of(label, sets, column) for column in sets.predictions),
        )
        for label in sets.labels
    }


def _blanks(column: Column) -> Mask:
    """A null, such as that of a row with no match in the outcomes file, is missing whatever a blank means."""
    return np.asarray(pc.fill_null(pc.equal(pc.utf8_trim_whitespace(spelled(column.cells)), ""), False))


def question_on_blanks(table: Table, sets: LabelSets) -> Question | None:
    """Joining no labels gives a blank, so many blanks are in doubt unless their column has a word for no labels."""
    for column in (table[name] for name in (sets.actual, *sets.predictions)):
        count = int(_blanks(column).sum())
        spells_it = not all(_labels_in(cell, sets.separator) for cell in column.labels.names)
        if count >= _COMMON_SHARE * table.row_count and not spells_it:
            text = (
                f"{quoted(column.name)} holds sets of labels, and is blank in {counted(count)}. What does a blank mean?"
            )
            return Question(Topic.BLANK_SETS, text, list(BLANK_MEANINGS))
    return None


def with_labels_spread(shaped: Shaped, sets: LabelSets, blank_means: str | None) -> Shaped:
    table, added, strangers = shaped.table, list[Column](), list[str]()
    known = set(map(label_key, sets.labels))
    for name in (sets.actual, *sets.predictions):
        if not (column := table.find(name)) or not column.variety:
            continue
        held = [set(map(label_key, _labels_in(cell, sets.separator))) for cell in column.labels.names]
        strangers += (label for label in _all_in(column, sets.separator) if label_key(label) not in known)
        is_missing = column.labels.codes == NO_LABEL
        is_missing = is_missing & ~_blanks(column) if blank_means == NO_LABELS else is_missing
        for label in sets.labels:
            key = label_key(label)
            marks = column.labels.mapped([key in labels for labels in held], 0, np.int8)
            new = outcome_of(label) if name == sets.actual else _prediction_of(label, sets, name)
            added.append(Column(new, pa.chunked_array([pa.array(marks, mask=is_missing)])))
    notes = [f"{quoted(sets.actual)} holds sets of labels, and each of the {len(sets.labels)} is judged on its own."]
    if blank_means:
        notes.append(f"A blank set of labels counts as {'having none' if blank_means == NO_LABELS else 'missing'}.")
    if strangers:
        notes.append(f"Not judged, as this analysis has no model for them: {listed(dict.fromkeys(strangers))}.")
    has_gaps = table.lines.line_of(table.row_count - 1) - table.lines.line_of(0) >= table.row_count
    if blank_means == NO_LABELS and has_gaps and set(table.names) <= {sets.actual, *sets.predictions}:
        doubt = "Wholly blank rows were skipped. If they are cases with no labels, add a column of IDs to keep them."
        shaped = replace(shaped, table=replace(table, doubts=(*table.doubts, doubt)))
    # An export of these rows has the columns already.
    new_names = {column.name for column in added}
    columns = [*(one for one in table.columns if one.name not in new_names), *added]
    return replace(shaped.with_columns(columns, {}, *notes), layout=replace(shaped.layout, label_sets=sets))
