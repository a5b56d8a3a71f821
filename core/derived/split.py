"""Which rows a fit is tested on."""

import math

import numpy as np

from core.arrays import Floats, Ints, Mask
from core.problems import InputError


def _drawn(usable: Mask, classes: Floats | Mask | None, share: float, seed: int) -> Mask:
    """As scikit-learn's train_test_split picks them, within each class if there are classes."""
    groups = [usable] if classes is None else [usable & (classes == side) for side in (0, 1)]
    is_test = np.zeros_like(usable)
    for members in map(np.flatnonzero, groups if share else ()):
        order = np.random.RandomState(seed).permutation(len(members))
        is_test[members[order[: math.ceil(share * len(members))]]] = True
    return is_test


def held_out_rows(usable: Mask, classes: Floats | None, clusters: Ints | None, share: float, seed: int) -> Mask:
    """With `clusters`, the share is of whole clusters, and one is of the positive class if any of its rows is."""
    if not 0 <= share < 1:
        raise InputError("The test share must be at least 0% and below 100%, such as 0.3 or 30%.")
    if not 0 <= seed < 2**32:
        raise InputError(f"The seed must be a whole number from 0 to {2**32 - 1}.")
    if clusters is None:
        return _drawn(usable, classes, share, seed)
    # Numbered as they first appear, so that rows added later can't renumber them.
    _, first, codes = np.unique(clusters[usable], return_index=True, return_inverse=True)
    codes = np.argsort(np.argsort(first))[codes]
    has_positive = None if classes is None else np.bincount(codes, classes[usable]) > 0
    is_test = np.zeros_like(usable)
    is_test[usable] = _drawn(np.ones(len(first), bool), has_positive, share, seed)[codes]
    return is_test
