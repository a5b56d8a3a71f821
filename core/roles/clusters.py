"""Which column says that rows belong together, such as one patient's images or one row's repeated predictions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Ints
from core.memo import once_each
from core.reading.column import ROWS_SAMPLED_FOR_TWINS, Column
from core.roles.vocabulary import words

FEWEST_GUESSED = 30
FEWEST_OFFERED = 5
# One placeholder ID on many rows, such as 0, leaves few clusters that count.
FEWEST_THAT_COUNT = 10
# The size of a typical row's cluster. Below this, a few duplicates change no interval.
SMALLEST_SIZE = 1.1


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_ID = _set("id ids uuid guid uid key identifier")
_NUMBERING = _ID | _set("no nr num number index idx code name")
# Whom or what rows are about. Such a word names an ID by itself.
_SUBJECTS = _set(
    "patient subject participant person customer client user account member student respondent household family "
    "borrower applicant employee speaker donor animal child player cluster"
)
_OWN_NAMES = _set("row rowid rowindex rownum mrn pid usubjid subjid eid")
# These are usually all the places or goods that there are, and not a sample of them. They are only offered.
_STRATA = _set(
    "region store shop branch site centre center hospital clinic school city state country county district zone "
    "area market location outlet warehouse territory department dept product item sku brand"
)
# These label a kind of row, or a part of the experiment.
_KINDS = _set(
    "model fold run repeat rep repetition resample split seed trial iteration iter epoch version experiment class "
    "label category type status segment channel campaign batch day week month year date time period"
)
_RESAMPLE = re.compile(r"(?i)\s*(fold|repeat|resample|bootstrap|split|slice|model)")


@dataclass(frozen=True, eq=False)
class Clusters:
    """`codes` follow the IDs' sorted order. Each row without an ID is a cluster of its own, from `named` up."""

    codes: Ints
    named: int


def _by_number(column: Column) -> Clusters | None:
    """A large file's IDs are often whole numbers from a short range, which need no hashing."""
    try:
        pc.cast(column.sample.cells, pa.int64())
        numbers = pc.cast(column.cells, pa.int64())
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        return None
    low, high = pc.min_max(numbers).as_py().values()
    if column.markers or numbers.null_count or high - low > 2 * len(numbers):
        return None
    return Clusters((numbers.to_numpy() - low).astype(np.int32), high - low + 1)


def _by_text(column: Column) -> Clusters:
    encoded = pc.dictionary_encode(column.cells, null_encoding="encode").combine_chunks()
    ids = pc.utf8_lower(column.filled(encoded.dictionary))
    ranks = np.asarray(pc.rank(ids, tiebreaker="dense")).astype(np.int32) - 1
    named = pc.count_distinct(ids).as_py()
    codes = ranks[np.asarray(encoded.indices)]
    blank = np.flatnonzero(codes == named) if ids.null_count else np.empty(0, np.intp)
    codes[blank] += np.arange(len(blank), dtype=np.int32)
    return Clusters(codes, named)


@once_each
def clusters_of(column: Column) -> Clusters:
    return (len(column.cells) > ROWS_SAMPLED_FOR_TWINS and _by_number(column)) or _by_text(column)


def subject_of(name: str) -> str | None:
    """Such as "patient" for "PatientID"."""
    parts = [part for word in words(name) for part in (word, word.removesuffix("id"))]
    return next((part for part in parts if part in _SUBJECTS), None)


def _parts(name: str) -> list[str]:
    """The name's words, with "storeid" taken as two."""
    known = _SUBJECTS | _STRATA | _KINDS | {"case", "sample", "record", "image", "session", "visit"}
    return [
        part
        for word in words(name)
        for part in ((word[:-2], "id") if word.endswith("id") and word[:-2] in known else (word,))
    ]


def _names_an_id(name: str) -> bool:
    parts = _parts(name)
    if not parts or not _KINDS.isdisjoint(parts):
        return False
    rest = [part for part in parts if part not in _NUMBERING]
    stands_alone = len(rest) == 1 and rest[0] in _SUBJECTS | _OWN_NAMES
    return stands_alone or parts[0] == "id" or parts[-1] in _ID


def _may_repeat(column: Column) -> bool:
    firsts = column.filled(column.sample.cells.chunk(0)).drop_null()[:1].to_pylist()
    least = (SMALLEST_SIZE - 1) / (1 if len(column.cells) <= ROWS_SAMPLED_FOR_TWINS else 2)
    return not any(map(_RESAMPLE.match, firsts)) and column.twins >= least


def guess_cluster(columns: Sequence[Column]) -> tuple[Column | None, Column | None]:
    """The column to take, or else one to offer. Of several, people come first, and then the largest clusters."""
    found = [one for one in columns if _names_an_id(one.name) and one.variety >= FEWEST_OFFERED and _may_repeat(one)]
    found.sort(key=lambda one: (subject_of(one.name) in (None, "cluster"), one.variety))
    for column in found:
        if column.variety >= FEWEST_GUESSED and _STRATA.isdisjoint(_parts(column.name)):
            sizes = np.bincount(clusters_of(column).codes) * 1.0
            if sizes.sum() ** 2 / (sizes @ sizes) >= FEWEST_THAT_COUNT:
                return column, None
    return None, next(iter(found), None)


def names_strata(name: str) -> bool:
    return not _STRATA.isdisjoint(_parts(name))
