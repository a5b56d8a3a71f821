"""Which columns of two files hold the same keys. A key is one name, or OURS=THEIRS where the names differ."""

import pyarrow as pa
import pyarrow.compute as pc

from core.problems import InputError
from core.progress import checkpoint
from core.reading.column import Column
from core.reading.table import Table, near_the_ends
from core.shell import spelled_flag
from core.wording import quoted

_MOST_TRIED = 6


def key_names(table: Table, key: str) -> tuple[str, str]:
    """Ours and theirs. A column with exactly that name comes first, and either name may hold an equals sign."""
    splits = [(key[:place], key[place + 1 :]) for place, letter in enumerate(key) if letter == "="]
    if table.find(key) or not splits:
        return key, key
    return next((pair for pair in splits if table.find(pair[0])), splits[0])


def spelled_key(ours: str, theirs: str) -> str:
    return ours if ours == theirs else f"{ours}={theirs}"


def key_in_words(table: Table, key: str) -> str:
    return " and ".join(map(quoted, dict.fromkeys(key_names(table, key))))


def their_key(table: Table, other: Table, key: str) -> Column | None:
    """Of several files, some may spell it as the first does."""
    ours, theirs = key_names(table, key)
    return other.find(theirs) or other.find(ours)


def key_columns(table: Table, other: Table, key: str) -> tuple[Column, Column]:
    ours, theirs = key_names(table, key)
    own = table[ours]
    try:
        return own, their_key(table, other, key) or other[theirs]
    except InputError as error:
        if not (found := [pair[1].name for pair in likely_keys(table, other) if pair[0] is own]):
            raise
        flag = spelled_flag("--key", f"{own.name}={found[0]}")
        hint = f"Its {quoted(found[0])} has the same values, so match on both ({flag})."
        raise InputError(f"{error} {hint}") from None


def plain_keys(column: Column, cells: pa.Array) -> pa.Array:
    """60.0 is 60."""
    return pc.replace_substring_regex(column.filled(cells), r"^(-?[0-9]+)\.0+$", r"\1").cast(pa.large_string())


def _sampled(column: Column) -> pa.Array:
    return pc.utf8_lower(plain_keys(column, column.sample.cells.chunk(0))).drop_null()


def _could_be_keys(table: Table) -> list[Column]:
    """Their values mostly differ, and are no measurements."""
    varied = [one for one in near_the_ends(table) if one.variety * 2 > len(_sampled(one))]
    return [one for one in varied if not (one.is_numeric and pc.match_substring(_sampled(one), ".").true_count)]


def likely_keys(table: Table, other: Table) -> list[tuple[Column, Column]]:
    """Pairs of columns that share values, the likeliest first: those of one name, and then those that share most."""
    theirs = {one: pc.unique(_sampled(one)) for one in _could_be_keys(other)}
    ours = sorted((one for one in _could_be_keys(table) if one.is_all_different), key=lambda c: not other.find(c.name))
    ranks = {}
    for own in ours[:_MOST_TRIED] if theirs else ():
        checkpoint()
        cells = pc.utf8_lower(plain_keys(own, own.cells))
        found = cells.filter(pc.is_in(cells, pa.concat_arrays(list(theirs.values())))).combine_chunks()
        for column, values in theirs.items():
            shared, is_namesake = pc.is_in(values, found).true_count, other.find(own.name) is column
            if shared and (is_namesake or shared * 2 > min(len(values), table.row_count)):
                ranks[own, column] = (is_namesake, shared)
    return sorted(ranks, key=ranks.__getitem__, reverse=True)
