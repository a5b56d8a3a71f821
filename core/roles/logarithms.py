"""Notices amounts that are compared with the logarithms of such amounts."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from core.arrays import Floats
from core.roles import tracking
from core.roles.profile import Profile
from core.wording import quoted


class Logarithm(StrEnum):
    NATURAL = "ln"
    NATURAL_OF_ONE_MORE = "log1p"
    BASE_10 = "log10"
    BASE_2 = "log2"
    NONE = "none"

    def undone(self, values: Floats) -> Floats:
        ways: dict[str, Callable[[Floats], Floats]] = {
            self.NATURAL: np.exp,
            self.NATURAL_OF_ONE_MORE: np.expm1,
            self.BASE_10: lambda powers: 10**powers,
            self.BASE_2: np.exp2,
        }
        with np.errstate(over="ignore"):
            return ways[self](values)


@dataclass(frozen=True)
class Logged:
    """`column` seems to hold logarithms, and `other` the amounts themselves. The likeliest of `kinds` is first."""

    column: str
    other: str
    kinds: tuple[Logarithm, ...]

    def __str__(self) -> str:
        return f"{quoted(self.column)} seems to be on a log scale, and {quoted(self.other)} does not."


def _likely_kinds(column: Profile, other: Profile) -> list[Logarithm]:
    """None, unless it comes much closer to the other when a logarithm is undone."""
    undone: dict[Logarithm, Floats] = {
        kind: kind.undone(column.values) for kind in Logarithm if kind is not Logarithm.NONE
    }
    skill = {kind: tracking.explained(other.values, values) for kind, values in undone.items()}
    sharing = [kind for kind, values in undone.items() if tracking.shares_scale(other.values, values)]
    is_named = bool({"log", "ln"} & set(column.name.words)) and not {"log", "ln"} & set(other.name.words)
    as_it_is = tracking.explained(other.values, column.values)
    # Small counts share a scale with their logarithms, so only the fit tells them apart.
    is_on_scale = tracking.shares_scale(other.values, column.values)
    gain = max(skill.values()) - max(as_it_is, 0)
    if not (gain > (0.3 if is_on_scale and not is_named else 0.1) or (is_named and sharing and as_it_is <= 0)):
        return []
    # Large amounts can't tell ln(x) from ln(1 + x), so the plainer one leads unless the other is clearly better.
    return sorted(sharing or undone, key=lambda kind: -round(skill[kind], 2))


def logged_among(actual: Profile, predictions: list[Profile]) -> Iterator[Logged]:
    seen = set()
    for prediction in predictions:
        for column, other in ((prediction, actual), (actual, prediction)):
            if column not in seen and (kinds := _likely_kinds(column, other)):
                seen.add(column)
                yield Logged(column.text, other.text, tuple(kinds))
                break
