"""Cutoffs in the file's own units: reading one that was typed, showing one, and stepping through them."""

import math
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from core.arrays import Floats
from core.evaluation.binary import FLAG_NOTHING, Binary
from core.evaluation.rule import Cutoff, Rule, Top
from core.problems import InputError
from core.reading.numbers import looks_numeric, typed_number
from core.roles.roles import Scale
from core.wording import quoted
from core.words import by_words

NOTHING = "none"
TAIL_OFF_THE_DIAL = 0.002
# A dial of places runs to this many times the capacity, but no further than there are rows in line.
PLACES_AHEAD = 4
MOST_PLACES = 10**15


def is_percent(evaluation: Binary) -> bool:
    return evaluation.columns.scale is Scale.PERCENT


def number_in_a_box(text: str, is_share: bool, bare_is_percent: bool = False) -> float:
    """With a decimal point or a decimal comma. 12,345 is in the thousands, unless it can't be that large."""
    return typed_number(text, bare_is_percent, "," if is_share and "," in text else ".")


def parse_cutoff(text: str, evaluation: Binary, bare_is_percent: bool = False) -> float:
    text = text.strip()
    if not evaluation.has_scores:
        raise InputError(f"{quoted(evaluation.name)} holds predicted labels, not scores, so it has no cutoff.")
    if text.lower() == NOTHING:
        return FLAG_NOTHING
    if not looks_numeric(text):
        raise InputError(f"The cutoff {quoted(text)} is not a number. Write it as 0.3 or 30%.")
    if text.endswith("%") and not evaluation.has_probabilities:
        raise InputError(f"The cutoff {text} is a percent, but {quoted(evaluation.name)} holds plain scores.")
    cutoff = number_in_a_box(text, evaluation.has_probabilities, bare_is_percent)
    if evaluation.has_probabilities and not 0 <= cutoff <= 1:
        hint = f" Did you mean {text}%?" if 1 < cutoff <= 100 and not (bare_is_percent or "%" in text) else ""
        raise InputError(f"The cutoff {text} is out of range: a probability is from 0 to 1, or 0% to 100%.{hint}")
    return cutoff


def parse_top(text: str) -> int:
    value = number_in_a_box(text, is_share=False) if looks_numeric(text) and "%" not in text else math.nan
    if not (1 <= value <= MOST_PLACES and value == int(value)):
        raise InputError(f"The number of top rows must be a whole number from 1 up, not {quoted(text)} (--top).")
    return int(value)


def spelled(cutoff: float, percent: bool, digits: int = 17) -> str:
    """With all 17 digits, reading the text gives this very double again."""
    if not math.isfinite(cutoff):
        return NOTHING if math.isnan(cutoff) else str(cutoff)
    exact = Decimal(repr(float(f"{cutoff:.{digits}g}") + 0.0)).scaleb(2 * percent).normalize()
    return format(exact, "f" if -7 < exact.adjusted() < 16 else "e") + "%" * percent


def shown_cutoff(cutoff: float, evaluation: Binary) -> str:
    """Few digits, but only if they flag the same rows."""
    if not math.isfinite(cutoff):
        return spelled(cutoff, False)

    def ranks(value: float) -> list[int]:
        return [side.rank_of(evaluation.oriented(value)) for side in evaluation.ranking.sides]

    wanted = ranks(cutoff)
    fewest = max(4, len(str(int(abs(cutoff)))))
    digits = next((n for n in range(fewest, 17) if ranks(float(f"{cutoff:.{n}g}")) == wanted), 17)
    return spelled(cutoff, is_percent(evaluation), digits)


def signs_of(evaluation: Binary) -> tuple[str, str]:
    """For a score that reaches a cutoff, and for one that falls short of it."""
    return ("≤", ">") if evaluation.columns.lower_is_positive else ("≥", "<")


def review_edge(evaluation: Binary) -> str:
    """The words before the number at which a review zone ends, seen from the cutoff."""
    if evaluation.columns.lower_is_positive:
        return by_words("review up to", "rule out above")
    return by_words("review down to", "rule out below")


def cutoff_rule(cutoff: float, evaluation: Binary) -> str:
    """Such as "score ≥ 30%"."""
    if math.isnan(cutoff):
        return "no row is flagged"
    return f"{evaluation.score_word} {signs_of(evaluation)[0]} {shown_cutoff(cutoff, evaluation)}"


def top_in_words(rule: Top) -> str:
    """Such as "top 50 a day"."""
    return f"top {rule.top:,}" + (f" a {rule.per}" if rule.per else "")


def rule_text(rule: Rule, evaluation: Binary) -> str:
    """Which rows are flagged, to follow "when": such as "score ≥ 30%" or "in the top 50 a day"."""
    if isinstance(rule, Top):
        return f"in the {top_in_words(rule)}"
    return cutoff_rule(rule.cutoff, evaluation) if isinstance(rule, Cutoff) else "the model says so"


def shown_rule(rule: Rule, evaluation: Binary) -> str:
    """A label for a mark or a table's cell, such as "0.3" or "top 50 a day". Predicted labels have none."""
    if isinstance(rule, Top):
        return top_in_words(rule)
    return shown_cutoff(rule.cutoff, evaluation) if isinstance(rule, Cutoff) else ""


def rule_at(setting: float, dialled: Binary) -> Cutoff | Top:
    """The rule that cuts these scores here, or these places."""
    if dialled.queue and dialled.holds_places:
        return Top(int(setting), dialled.queue.lines.per, dialled.queue.lines.time)
    return Cutoff(setting)


@dataclass(frozen=True, eq=False)
class Dial:
    """Round cutoffs that span the scores, for a slider and for a spinner's arrows."""

    stops: Floats
    strictest: float
    is_whole: bool = False
    has_whole_scores: bool = False

    def _on_dial(self, cutoff: float) -> float:
        return self.strictest if math.isnan(cutoff) else cutoff

    @property
    def span(self) -> tuple[float, float]:
        return float(self.stops[0]), float(self.stops[-1])

    def place_of(self, cutoff: float) -> int:
        return int(np.argmin(np.abs(self.stops - np.clip(self._on_dial(cutoff), *self.span))))

    def stepped(self, cutoff: float, steps: int) -> float:
        place = (
            np.searchsorted(self.stops, self._on_dial(cutoff), side="right" if steps > 0 else "left")
            + steps
            - (steps > 0)
        )
        return float(self.stops[np.clip(place, 0, len(self.stops) - 1)])

    def rounded(self, position: float, step: float | None = None) -> float:
        """A point on an axis as a cutoff with few digits: one more than tells a `step`, or else the stops, apart."""
        digits = 0 if self.is_whole else 1 - math.floor(math.log10(step or self.stops[1] - self.stops[0]))
        return float(np.clip(round(position, min(digits, 0) if self.has_whole_scores else digits), *self.span))


def _has_whole_scores(evaluation: Binary) -> bool:
    """Going by a few hundred of each class."""
    some = np.concatenate([side.scores[:: len(side) // 300 + 1] for side in evaluation.ranking.sides])
    return not evaluation.has_probabilities and bool((some == np.round(some)).all())


def dial_of(evaluation: Binary) -> Dial:
    low, high = np.clip(evaluation.score_range, -1e300, 1e300).tolist()
    if evaluation.columns.is_gain and len(gains := max(evaluation.ranking.sides, key=len).scores):
        # Money has a long tail, and a few huge cases would squeeze all the others into one stop.
        tail = int(len(gains) * TAIL_OFF_THE_DIAL)
        low, high = min(float(gains[tail]), 0.0), max(float(gains[-1 - tail]), 0.0)
    if evaluation.has_probabilities:
        # Scores of a rare event may never pass a few percent.
        low, high = 0.0, high if 0 < high < 0.2 else 1.0
    if not high - low > 1e-12 * max(abs(low), abs(high), 1e-280):
        low, high = low - max(abs(low) * 1e-6, 0.5), high + max(abs(high) * 1e-6, 0.5)
    exponent = math.floor(math.log10(high / 100 - low / 100) + 1e-9)
    factor = max(factor for factor in (1, 2, 5) if factor * 10.0**exponent <= (high / 100 - low / 100) * 1.001)
    if (is_whole := _has_whole_scores(evaluation)) and exponent < 0:
        factor, exponent = 1, 0
    step = factor * 10.0**exponent
    multiples = range(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9) + 1)
    stops = np.array([float(f"{multiple * factor}e{exponent}") for multiple in multiples])
    return Dial(stops, evaluation.oriented(math.inf), has_whole_scores=is_whole)


def dial_for(rule: Rule, evaluation: Binary) -> Dial:
    """Under a capacity, it has numbers of places."""
    if not (isinstance(rule, Top) and evaluation.queue):
        return dial_of(evaluation)
    longest = int(evaluation.queue.waiting.scores[-1:].max(initial=0))
    most = max(min(max(PLACES_AHEAD * rule.top, 10), longest), rule.top, 2)
    step = 10 ** max(0, len(str(most // 4)) - 2)
    return Dial(np.unique(np.append(np.arange(step, most + step, step), 1)) * 1.0, 1.0, is_whole=True)
