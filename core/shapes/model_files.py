"""Brings the predictions of several files into one table, with the first file's rows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.arrays import Ints
from core.problems import InputError, Question, Topic
from core.reading.column import NO_ROW, Column
from core.reading.dates import holds_dates
from core.reading.join import matching_rows, unmatched_texts
from core.reading.keys import key_in_words, key_names, likely_keys, spelled_key, their_key
from core.reading.table import Table, near_the_ends, unique_names
from core.roles import evidence
from core.roles.columns import find_columns
from core.roles.names import Says, name_of
from core.roles.profile import Profiles
from core.roles.roles import NO_COLUMN, RolePicks
from core.roles.vocabulary import Meaning, words
from core.shapes.cases import cell_of, codes_of, differ, is_shuffled
from core.shapes.layout import ModelFile, Shaped, for_model
from core.shapes.long import main_output, renamed
from core.wording import counted, listed, quoted


def _stem(table: Table) -> str:
    name = table.path.name.removesuffix(".gz").removesuffix(".zip")
    return name.rpartition(".")[0] or name


def _file_names(tables: Sequence[Table]) -> list[str]:
    """Files of one name are told apart by their folders."""
    stems = list(map(_stem, tables))
    folders = (table.path.absolute().parent.name for table in tables)
    return unique_names(stem if stems.count(stem) == 1 else folder for stem, folder in zip(stems, folders, strict=True))


def _possible_keys(tables: Sequence[Table]) -> list[Column]:
    """Columns that every file has, and that tell rows apart. The likeliest first."""
    shared = [one for one in near_the_ends(tables[0]) if all(table.find(one.name) for table in tables)]
    shared = [one for one in shared if all(table[one.name].is_all_different for table in tables) and one.variety > 1]
    shared = [one for one in shared if not (name_of(one.name).prediction or name_of(one.name).outcome >= Says.LIKELY)]
    # Row numbers that pandas or R wrote say less than a named ID does.
    shared.sort(key=lambda one: (one.name in evidence.ROW_NUMBERS, not _is_named_as_key(one)))
    return [one for one in shared if not evidence.has_fractions(one)]


def _is_named_as_key(column: Column) -> bool:
    return name_of(column.name).says(Meaning.IDENTIFIER)


def _is_truth(column: Column, table: Table, namesakes: list[Column]) -> bool:
    """For a file with one column besides its key. Competitions call that "target" in answers and entries alike."""
    name = name_of(column.name)
    if name.prediction or name.outcome is Says.SURELY:
        return not name.prediction
    if name_of(_stem(table)).outcome >= Says.LIKELY or {"solution", "answers"} & set(words(_stem(table))):
        return True
    if not namesakes:
        return name.outcome >= Says.MAYBE and not evidence.has_fractions(column)
    return not evidence.has_fractions(column) and all(map(evidence.has_fractions, namesakes))


def _roles_in(table: Table, tables: Sequence[Table], key: str | None, picks: RolePicks) -> tuple[str | None, list[str]]:
    """One file's outcome and predictions."""
    actual = table.find(picks.actual or "")
    given = tuple(one.name for name in picks.predictions if (one := table.find(name)) and one is not actual)
    own_key = key and (table.find(key_names(table, key)[0]) if table is tables[0] else their_key(tables[0], table, key))
    rest = [one for one in table.columns if one is not own_key]
    if len(rest) == 1 and (rest[0].variety == 1 or holds_dates(rest[0])) and not name_of(rest[0].name).prediction:
        return None, []  # It lists events.
    if len(rest) == 1:
        namesakes = [one for other in tables if other is not table and (one := other.find(rest[0].name))]
        is_truth = picks.actual != NO_COLUMN and not given and _is_truth(rest[0], table, namesakes)
        return (rest[0].name, []) if is_truth or (actual and not namesakes) else (None, [rest[0].name])
    own = RolePicks(actual.name if actual else NO_COLUMN if picks.actual == NO_COLUMN else None, given)
    try:
        return find_columns(Profiles.of(replace(table, columns=tuple(rest))), own).names
    except InputError:
        named = actual or next((one for one in rest if name_of(one.name).outcome >= Says.LIKELY), None)
        return named.name if named else None, [one.name for one in rest if name_of(one.name).prediction]


def find_files(tables: Sequence[Table], key: str | None, picks: RolePicks) -> tuple[ModelFile, ...]:
    """Where the names of predictions collide, each takes its file's."""
    roles = [_roles_in(table, tables, key, picks) for table in tables]
    uses = Counter(name.casefold() for table in tables for name in table.names)
    files = []
    for table, name, (actual, outputs) in zip(tables, _file_names(tables), roles, strict=True):
        collides, main = any(uses[one.casefold()] > 1 for one in outputs), main_output(table, tuple(outputs))
        main = outputs[0] if len(outputs) == 1 and not name_of(outputs[0]).prediction else main
        new = [(name if one == main else for_model(one, name)) if collides else one for one in outputs]
        files.append(ModelFile(name, actual, tuple(zip(outputs, new, strict=True))))
    return tuple(files)


def _key_of_two_names(tables: Sequence[Table]) -> str | None:
    """Whole numbers overlap by chance, so both of their columns must be named as IDs."""
    first, *others = tables
    usable = _possible_keys([first])
    for ours, theirs in (pair for other in others for pair in likely_keys(first, other)):
        key = spelled_key(ours.name, theirs.name)
        is_telling = not ours.is_numeric or (_is_named_as_key(ours) and _is_named_as_key(theirs))
        if ours in usable and is_telling and all(their_key(first, other, key) for other in others):
            return key
    return None


def find_key(tables: Sequence[Table]) -> str | Question | None:
    """None if the files can only be matched row by row."""
    keys = _possible_keys(tables)
    if all(one.name in evidence.ROW_NUMBERS for one in keys) and (pair := _key_of_two_names(tables)):
        return pair
    if len(named := list(filter(_is_named_as_key, keys))) == 1 or len(keys) == 1:
        return (named or keys)[0].name
    text = "Which column tells that rows of these files are about the same case?"
    return Question(Topic.KEY, text, [one.name for one in keys]) if keys else None


def _paired(tables: Sequence[Table], files: Sequence[ModelFile]) -> list[ModelFile]:
    """Other data's files stand for the models whose names they hold, and the rest for the others in turn."""
    chosen: dict[Table, ModelFile] = {}
    for file in sorted(files, key=lambda one: -len(one.name)):
        names = zip(tables, _file_names(tables), strict=True)
        own = [table for table, name in names if table not in chosen and name_of(name).mentions(_telling(file, files))]
        if len(own) == 1:
            chosen[own[0]] = file
    rest = iter([file for file in files if file not in chosen.values()])
    return [chosen.get(table) or next(rest) for table in tables]


def _telling(file: ModelFile, files: Sequence[ModelFile]) -> list[str]:
    """The words of its name that not every file has, as "boost" in "april_boost"."""
    return [word for word in words(file.name) if not all(word in words(other.name) for other in files)]


def _rows_in_order(first: Table, other: Table, outcomes: tuple[Column | None, Column | None]) -> Ints:
    """With no key, only the same outcomes in the same order show that rows belong together."""
    ours, theirs = outcomes
    rows = np.arange(first.row_count)
    is_as_long = first.row_count == other.row_count
    if is_as_long and ours and theirs and not differ(ours, theirs, rows).any() and is_shuffled(codes_of(ours)):
        return rows
    raise InputError(
        f"The rows of {first.path.name} and {other.path.name} can't be matched: no column that both have tells "
        "them apart, and their outcomes don't show that they are in the same order. Give both files a column "
        "with each case's ID (--key COL, or --key OURS=THEIRS if its names differ)."
    )


def _refuse_disagreement(tables: tuple[Table, Table], ours: Column, theirs: Column, rows: Ints, key: Column) -> None:
    if (found := differ(ours, theirs, rows)).any():
        row = int(found.argmax())
        raise InputError(
            f"{tables[0].path.name} and {tables[1].path.name} disagree on {quoted(ours.name)} in "
            f"{counted(int(found.sum()))}. Where {quoted(key.name)} is {quoted(cell_of(key, row))}, one has "
            f"{quoted(cell_of(ours, row))} and the other {quoted(cell_of(theirs, int(rows[row])))}. Models can only "
            "be compared on the same cases, so check the files and the key."
        )


def _outputs(table: Table, file: ModelFile) -> dict[Column, str]:
    return {column: new for old, new in file.outputs if (column := table.find(old))}


def with_files(shaped: Shaped, others: Sequence[Table], files: Sequence[ModelFile], key: str | None) -> Shaped:
    """Of the other files' columns, those that the table already has are left behind, except for predictions."""
    first = shaped.table
    shaped = replace(shaped, layout=replace(shaped.layout, files=tuple(files), file_key=key))
    own, *theirs = paired = _paired([first, *others], files)
    outputs = _outputs(first, own)
    staying = [one.name for one in first.columns if one not in outputs]
    outputs = dict(zip(outputs, unique_names(outputs.values(), staying), strict=True))
    columns = [renamed(one, outputs[one], True) if one in outputs else one for one in first.columns]
    parts: dict[str, tuple[str, ...]] = {old.name: (new,) for old, new in outputs.items()}
    outcome, outcome_from, notes = first.find(own.actual or ""), first, []
    for other, file in zip(others, theirs, strict=True):
        their_outcome, outputs = other.find(file.actual or ""), _outputs(other, file)
        rows = matching_rows(first, other, key) if key else _rows_in_order(first, other, (outcome, their_outcome))
        if outcome and their_outcome and key:
            _refuse_disagreement((outcome_from, other), outcome, their_outcome, rows, first[key_names(first, key)[0]])
        if not (outputs or (their_outcome and not outcome)):
            raise InputError(
                f"{other.path.name} has no column of predictions. Its columns are {listed(other.names)}. "
                "If it says what happened, add it as a file of outcomes (--outcomes)."
            )
        key_column = key and their_key(first, other, key)
        for column in (one for one in other.columns if one is not key_column):
            taken = [one.name for one in columns]
            moved = replace(column, home=column.home_with(file=other.path))
            if column in outputs:
                columns.append(renamed(moved.at(rows), unique_names([outputs[column]], taken)[0], True))
                parts[column.name] = (*parts.get(column.name, ()), columns[-1].name)
            elif column is their_outcome and not outcome:
                outcome, outcome_from = replace(moved.at(rows), name=unique_names([column.name], taken)[0]), other
                columns.append(outcome)
            elif column is not their_outcome and column.name not in taken and not first.find(column.name):
                columns.append(moved.at(rows))
        notes += unmatched_texts(first, other, int(np.count_nonzero(rows != NO_ROW)))
        notes += (f"{other.path.name}: {note}" for note in other.notes)
    names = ", ".join(
        table.path.name + f" (as {quoted(file.name)})" * (name != file.name)
        for table, name, file in zip([first, *others], _file_names([first, *others]), paired, strict=True)
    )
    if others:
        notes.insert(
            0, f"Rows of {names} were matched {f'on {key_in_words(first, key)}' if key else 'by their order'}."
        )
    return shaped.with_columns(columns, parts, *notes)
