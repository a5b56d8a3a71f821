"""Statistics packages store a class as a code, and keep its label apart."""

import re
from collections import Counter
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.reading.cells import spelled

LABELLED_SHARE = 0.9
# What the packages and their users call a column of predictions, which seldom gets labels of its own.
_PREDICTED = re.compile(r"(?i)pred|hat$|^pgr_|^pre_|fitted|forecast")

LabelByCode = dict[Any, str]


def _labelled(cells: pa.Array, labels: LabelByCode) -> pa.Array | None:
    """Labels replace codes. An amount or a scale with labels on a few of its values stays a number."""
    encoded = pc.dictionary_encode(cells)
    codes, texts = encoded.dictionary.to_pylist(), spelled(encoded.dictionary).to_pylist()
    names = [(labels.get(code) or "").strip() for code in codes]
    uses, is_named = np.bincount(encoded.indices.drop_null(), minlength=len(codes)), np.array(names, str) != ""
    if is_named.sum() * 2 <= len(codes) or uses[is_named].sum() < LABELLED_SHARE * uses.sum():
        return None
    shared = Counter(name.casefold() for name in names)
    shown = [
        f"{name} ({text})" if name and shared[name.casefold()] > 1 else name or text
        for name, text in zip(names, texts, strict=True)
    ]
    return pa.array(shown, pa.string()).take(encoded.indices)


def _estimates_the_codes(values: pa.Array, codes: LabelByCode) -> bool:
    """As 3.7 does on a scale from 1 to 5. Probabilities don't."""
    middle = pc.mean(values).as_py() or 0
    is_whole = pc.all(pc.equal(pc.floor(values), values)).as_py()
    return (
        len(codes) > 2
        and not is_whole
        and 1 < middle < max((code for code in codes if not isinstance(code, str)), default=0)
    )


def labelled_columns(columns: dict[str, pa.Array], labels: dict[str, LabelByCode]) -> dict[str, pa.Array]:
    """The columns that are better shown by their labels.

    Predictions must stay comparable with their outcome. Predicted codes take the labels of the column that they agree
    with most, and a scale whose codes are predicted as amounts keeps its numbers.
    """
    shown = {
        name: text
        for name, cells in columns.items()
        if name in labels and (text := _labelled(cells, labels[name])) is not None
    }
    outcomes = [name for name in shown if columns[name].type != pa.string()]
    for name, cells in columns.items():
        if name in labels or cells.type == pa.string() or not _PREDICTED.search(name or ""):
            continue
        distances = {
            outcome: pc.mean(
                pc.abs(pc.subtract(columns[outcome].cast(pa.float64()), cells.cast(pa.float64(), safe=False)))
            ).as_py()
            for outcome in outcomes
        }
        used = set(pc.unique(cells).drop_null().to_pylist())
        for outcome in sorted(outcomes, key=lambda outcome: distances[outcome] or 0):
            if used and used <= labels[outcome].keys():
                text = _labelled(cells, labels[outcome])
                shown |= {} if text is None else {name: text}
                break
            if (distances[outcome] or 0) < 1.5 and _estimates_the_codes(cells, labels[outcome]):
                shown.pop(outcome, None)
                break
    return shown
