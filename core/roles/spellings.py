"""Spellings that usually make one class, as "a" and "A" or "1.1" and "1.10" do, but that a model tells apart."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Ints
from core.reading.column import Column, as_text
from core.reading.labels import NO_LABEL, Labels, label_key, label_order
from core.roles import tracking
from core.roles.profile import Profile


def _spellings(profile: Profile) -> list[str]:
    return [cell.strip() for cell in as_text(profile.sample.cells.chunk(0)).to_pylist()]


def _style(label: str) -> tuple[bool, bool, int]:
    return label.isupper(), label.islower(), len(label.partition(".")[2])


def told_apart(actual: Profile, predicted: Profile) -> tuple[str, ...]:
    """Spellings that both columns use, where the prediction's spelling follows the outcome's.

    Rows that were typed or exported in two batches also agree in spelling. But then so do the mistakes.
    """
    if not (actual.labels.respelled and predicted.labels.respelled):
        return ()
    pairs = list(zip(_spellings(actual), _spellings(predicted), strict=True))
    ways: dict[str, list[str]] = defaultdict(list)
    for spelling in sorted({ours for ours, _ in pairs} & {theirs for _, theirs in pairs}):
        if actual.labels.code_of(spelling) is not None:
            ways[label_key(spelling)].append(spelling)
    apart = [spelling for same in ways.values() if len(same) > 1 for spelling in same]
    place = {spelling: index for same in ways.values() if len(same) > 1 for index, spelling in enumerate(same)}
    used = [(ours, theirs) for ours, theirs in pairs if ours in place and theirs in place]
    within = np.array([(place[ours], place[theirs]) for ours, theirs in used if label_key(ours) == label_key(theirs)])
    if not len(within) or tracking.agreement(within[:, 0], within[:, 1]).z < tracking.BEYOND_CHANCE:
        return ()
    mistakes = [_style(ours) == _style(theirs) for ours, theirs in used if ours != theirs]
    return () if len(mistakes) >= 5 and all(mistakes) else tuple(apart)


def labels_of(column: Column, kept_apart: Sequence[str]) -> Labels:
    """The column's labels, where each spelling in `kept_apart` is one of its own."""
    merged = column.labels
    if not kept_apart:
        return merged
    cells = pc.utf8_trim_whitespace(as_text(column.cells))
    own: Ints = np.asarray(pc.fill_null(pc.index_in(cells, pa.array(kept_apart, pa.string())), NO_LABEL))
    spelled = [*merged.names, *kept_apart]
    codes = np.where(own == NO_LABEL, merged.codes, own + len(merged.names))
    used = np.flatnonzero(np.bincount(codes[codes != NO_LABEL], minlength=len(spelled)))
    names = sorted({spelled[code] for code in used}, key=lambda name: (label_order(name), name))
    place = {name: code for code, name in enumerate(names)}
    codes = np.array([*(place.get(name, NO_LABEL) for name in spelled), NO_LABEL], np.int16)[codes]
    keys = set(map(label_key, kept_apart))
    respelled = tuple(name for name in merged.respelled if label_key(name) not in keys)
    return Labels(tuple(names), codes, np.bincount(codes[codes != NO_LABEL], minlength=len(names)), respelled)
