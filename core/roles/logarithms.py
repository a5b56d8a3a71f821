"""Notices amounts that are compared with the logarithms of such amounts."""

import numpy as np

from core.roles import tracking
from core.roles.profile import Profile
from core.wording import quoted


def _is_logarithm(column: Profile, other: Profile) -> bool:
    """Whether it is off the other's scale, and comes onto it when a logarithm is undone."""
    if tracking.shares_scale(other.values, column.values) and tracking.explained(other.values, column.values) > 0:
        return False
    with np.errstate(over="ignore"):
        undone = [base**column.values for base in (np.e, 10.0, 2.0)]
    if {"log", "ln"} & set(column.name.words) and not {"log", "ln"} & set(other.name.words):
        return any(tracking.shares_scale(other.values, values) for values in undone)
    return not tracking.shares_scale(other.values, column.values) and any(
        tracking.explained(other.values, values) > 0.1 for values in undone
    )


def logarithm_notes(actual: Profile, prediction: Profile) -> list[str]:
    return [
        f"{quoted(column.text)} seems to be on a log scale, and {quoted(other.text)} does not. They were compared "
        "as they are, so the errors mislead. Put both on one scale in the file."
        for column, other in ((prediction, actual), (actual, prediction))
        if _is_logarithm(column, other)
    ][:1]
