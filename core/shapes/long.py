"""A long table, with a row for each case and model, becomes one with a row for each case."""

from dataclasses import replace

import numpy as np

from core.arrays import Ints
from core.problems import InputError
from core.reading.column import Column
from core.reading.labels import NO_LABEL
from core.reading.table import Lines, Table, unique_names
from core.roles.class_names import is_number
from core.roles.names import Says, name_of
from core.shapes.cases import Cases, cell_of
from core.shapes.finding_long import MOST_MODELS
from core.shapes.layout import Long, Shaped, for_model
from core.shapes.words import names_models, names_the_outcome
from core.wording import counted, listed, quoted


class Unpaired(InputError):
    """The rows of one case repeat within a model, or disagree on the outcome."""


def main_output(table: Table, outputs: tuple[str, ...]) -> str | None:
    """The prediction that a model can lend its name to: its only score, or else its only column."""
    own = [name for name in outputs if table[name].is_numeric and table[name].variety > 2] or outputs
    # "prob_no" and "price_pred" say what they are for, which must not be lost.
    return own[0] if len(own) == 1 and not name_of(own[0]).has_own_subject and not _names_a_side(own[0]) else None


def _names_a_side(name: str) -> bool:
    return any(word in ("0", "no", "not", "false", "neg", "negative") for word in name_of(name).words)


def renamed(column: Column, name: str, is_output: bool) -> Column:
    """The guesser still goes by the name that the file gave it, and need not find out again that it predicts."""
    origin = column.origin or column.name
    if is_output and (says := name_of(origin).prediction) < Says.LIKELY:
        origin = f"predicted {origin}" if says else "prediction"
    return replace(column, name=name, origin=origin, home=column.home_with())


def _case_at(table: Table, long: Long, row: int) -> str:
    keys = " and ".join(f"{quoted(key)} is {quoted(cell_of(table[key], row))}" for key in long.keys)
    return f"the case where {keys}" if keys else "this case"


def _check(table: Table, long: Long, cases: Cases) -> None:
    column = table[long.column]
    way_out = "Name the column that tells cases apart (--key), or keep the rows as they are (--model-column=)."
    if cases.repeats:
        row = int(np.argmax(cases.rows.ravel()[cases.slot] != np.arange(table.row_count)))
        model = quoted(cell_of(column, row))
        raise Unpaired(f"{table.place_of(row)}: {model} has a second row for {_case_at(table, long, row)}. {way_out}")
    if (outcome := table.find(long.actual or "")) and (rows := cases.disagreements(outcome)).any():
        row = int(rows.argmax())
        other = int(cases.rows_that_know(outcome)[cases.case[row]])
        raise Unpaired(
            f"{table.place_of(row)}: {quoted(outcome.name)} is {quoted(cell_of(outcome, row))} for "
            f"{_case_at(table, long, row)}, but {quoted(cell_of(outcome, other))} in {table.lines.place_of(other)}. "
            f"Models can only be compared on the same outcomes. {way_out}"
        )


def _runs(column: Column) -> tuple[Ints, list[str]]:
    """Each row's model, and the models' names in the file's order. Rows that name none come last, as one more."""
    codes, names = column.labels.codes, [*column.labels.names, f"no {column.name}"]
    if len(names) - 1 > MOST_MODELS:
        raise Unpaired(
            f"{quoted(column.name)} names {len(names) - 1:,} models, and at most {MOST_MODELS} are compared."
        )
    order = np.argsort([*(int(np.argmax(codes == code)) for code in range(len(names) - 1)), len(codes)])
    return np.argsort(order)[codes], [names[code] for code in order[: None if NO_LABEL in codes else -1]]


def _are_classes(table: Table, long: Long, outcome: Column, cases: Cases) -> bool:
    """A row for each class, with its score, is the same shape, but makes one model. Models may be numbered 0 and 1."""
    values = table[long.column].labels.names
    if names_models(long.column) or outcome.variety > MOST_MODELS or set(outcome.labels.names) != set(values):
        return False
    scores = [column for name in long.outputs if (column := table.find(name)) and column.is_numeric]
    sums = (np.bincount(cases.case, column.numbers) for column in scores)
    return not all(map(is_number, values)) or any(np.mean(np.abs(own - 1) < 0.05) > 0.99 for own in sums)


def widened(shaped: Shaped, long: Long) -> Shaped:
    """Columns that are the same for all of a case's rows stay. Each of the others becomes one for each model."""
    table, shaped = shaped.table, replace(shaped, layout=replace(shaped.layout, long=long))
    if not (column := table.find(long.column)):
        return shaped
    run, models = _runs(column)
    keys, outcome = [table[key] for key in long.keys], table.find(long.actual or "")
    cases = Cases.of(run, keys, long.by_position)
    _check(table, long, cases)
    are_classes = bool(outcome and _are_classes(table, long, outcome, cases))
    own_rows = [(column.name, name) for name in models]
    models = [f"{column.name} {name}" if is_number(name) and not are_classes else name for name in models]
    columns, parts, taken = [], {}, table.names
    for old in table.columns:
        is_output = old.name in long.outputs
        if old is outcome:
            columns.append(old.at(cases.rows_that_know(old)))
        elif not is_output and old is not column and (old in keys or not cases.varies(old)):
            columns.append(old.at(cases.first_rows))
        elif old is not column:
            is_main = old.name == long.main and not are_classes
            names = unique_names((name if is_main else for_model(old.name, name) for name in models), taken)
            new = [replace(old.at(cases.rows[:, at]), home=old.home_with(rows=own)) for at, own in enumerate(own_rows)]
            columns += [
                replace(one, name=name) if is_main and names_the_outcome(name) else renamed(one, name, is_output)
                for one, name in zip(new, names, strict=True)
            ]
            parts[old.name], taken = tuple(names), taken + names
    kind = "classes" if are_classes else "series" if any(map(names_the_outcome, models)) else "models"
    by = listed(long.keys) if long.keys else "their order"
    note = (
        f"{quoted(column.name)} names {len(column.labels.names)} {kind}, whose "
        f"{counted(table.row_count)} were matched by {by} into {counted(cases.shape[0], 'case')}."
    )
    shaped = replace(shaped, table=replace(table, lines=Lines(word="case")))
    return shaped.with_columns(columns, parts, note)
