"""Gives each model of amounts its prediction intervals: those that the user named, or that names and values show."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

import numpy as np

from core.problems import InputError, Question, Topic
from core.reading.table import Table
from core.roles.end_names import End, end_named, level_of, pairs_among, without_interval_words
from core.roles.names import ROLE_WORDS, Says
from core.roles.profile import Profile, Profiles
from core.roles.roles import NO_COLUMN, Interval, ModelColumns, RolePicks
from core.roles.vocabulary import meaning_of, words
from core.wording import Advice, listed, quoted

# Of several levels, the figures are for the nearest to this. It leaves enough rows outside to judge it by.
USUAL_LEVEL = 0.8
MOST_LEVELS = 5
# The share of a model's predictions that must lie within ends that are named after it, and within any others. A mean
# can lie above an upper quantile, as it does for goods that seldom sell.
NAMED_SHARE, UNNAMED_SHARE = 0.3, 0.9
_CENTRES = frozenset(["mean", "median", "point"])
# statsmodels writes both "obs_ci_lower" and "mean_ci_lower". The second is no interval for a single row.
_OF_A_ROW = "obs"


def _stem(text: str) -> set[str]:
    """The same for "sales_p50", "sales_mean" and "sales"."""
    end = end_named(text)
    return set(end.stem if end and not end.side else words(text)) - _CENTRES


def _share_within(values: Profile, lower: Profile, upper: Profile) -> float:
    known = ~np.isnan(values.values + lower.values + upper.values)
    within = (lower.values <= values.values) & (values.values <= upper.values)
    return float(within[known].mean()) if known.any() else 0.0


def _are_in_order(lower: Profile, upper: Profile) -> bool:
    """Quantiles that were fitted one by one may cross in a few rows."""
    return bool(np.sum(lower.values > upper.values) <= (1 - UNNAMED_SHARE) * np.sum(lower.values < upper.values))


def _off_centre(values: Profile, lower: Profile, upper: Profile) -> float:
    gaps = np.abs(values.values - (lower.values + upper.values) / 2)
    return float(np.median(gaps[np.isfinite(gaps)])) if np.isfinite(gaps).any() else np.inf


@dataclass(frozen=True, eq=False)
class _Owners:
    """Finds the models that a pair of ends belongs to. `others` are the columns that are neither ends nor outcome."""

    profiles: Profiles
    actual: Profile
    models: Sequence[Profile]
    others: Sequence[Profile]

    def _named_by(self, end: End) -> list[Profile]:
        """The columns that the end is named after. They need not be models, as "trend" of "trend_lower" is not."""
        stem = without_interval_words(end.stem) - _CENTRES - {_OF_A_ROW}
        numbered = {*stem, f"{end.percent:g}"} if end.percent and not end.is_quantile else None
        for wanted in (numbered, stem):
            if wanted and (same := [one for one in self.others if _stem(one.text) == wanted]):
                return same
        own = {word for word in stem if not meaning_of(word) & ROLE_WORDS}
        wider = {one: len(_stem(one.text)) for one in self.others if own and own <= _stem(one.text)}
        wider = {one: size for one, size in wider.items() if one in self.models} or wider
        return [one for one, size in wider.items() if size == min(wider.values())]

    def of(self, low: End, high: End) -> list[Profile]:
        ends = self.profiles[low.column], self.profiles[high.column]
        # A day's high and low always hold its close.
        if low.is_vague and _share_within(self.actual, *ends) == 1:
            return []
        named = self._named_by(low)
        rivals = named or [one for one in self.others if one in self.models or one.name.prediction is Says.SURELY]
        needed = NAMED_SHARE if named and not low.is_vague else UNNAMED_SHARE
        within = [one for one in rivals if _share_within(one, *ends) >= needed]
        nearest = min(within, key=lambda one: _off_centre(one, *ends), default=None)
        return [one for one in within if one in self.models and nearest and _stem(one.text) == _stem(nearest.text)]

    def of_picked(self, ends: Sequence[Profile], place: int, among: int) -> Profile:
        """By name, else by their place among as many as there are models, else the model that lies between them."""
        end = end_named(ends[0].text) or End(ends[0].text, 0, None, words(ends[0].text))
        if named := [one for one in self._named_by(end) if one in self.models]:
            return named[0]
        if among == len(self.models):
            return self.models[place]
        return min(self.models, key=lambda one: _off_centre(one, ends[0], ends[-1]))


def _interval(lower: str, upper: str, model: Profile) -> Interval:
    """The 52 of "mean_52_lower" is part of the model's name, and no level."""
    low, high = end_named(lower), end_named(upper)
    digits = f"{low.percent:g}" if low and low.percent and not low.is_quantile else None
    is_the_models = low and digits in words(model.text) and digits not in low.stem
    return Interval(lower, upper, None if is_the_models else level_of(low, high))


def _in_order(intervals: Sequence[Interval], level: float | None) -> list[Interval]:
    """One for each level, the nearest to `level` first."""
    by_level: dict[float | None, Interval] = {}
    for one in sorted(intervals, key=lambda one: _OF_A_ROW not in words(one.lower)):
        by_level.setdefault(one.level, one)
    return sorted(by_level.values(), key=lambda one: round(abs((one.level or 9) - (level or USUAL_LEVEL)), 9))


def _picked(picks: RolePicks, owners: _Owners, notes: list[str]) -> list[dict[Profile, str]]:
    """Each model's lower end, and each one's upper end. What was said about a model that is not in use waits."""
    profiles, table = owners.profiles, owners.profiles.table
    if gone := [name for name in picks.ends if not table.find(name)]:
        notes.append(f"{table.path.name} has no column {listed(gone, joiner='or')} for a prediction interval.")
        return [{}, {}]
    for end in map(profiles.__getitem__, picks.ends):
        if not end.is_numeric:
            raise InputError(f"{quoted(end.text)} does not hold numbers, so it can't be an end of an interval.")
    sides = picks.lower, picks.upper
    bare = [[profiles[column] for model, column in side if column and not model] for side in sides]
    pairs = [list(filter(None, pair)) for pair in zip_longest(*bare)]
    whose = [owners.of_picked(pair, place, len(pairs)) for place, pair in enumerate(pairs)]
    return [
        dict.fromkeys(owners.models if ("", NO_COLUMN) in side else (), NO_COLUMN)
        | {model: end.text for model, end in zip(whose, ends, strict=False)}
        | {profiles[model]: end and profiles[end].text for model, end in side if model and table.find(model)}
        for side, ends in zip(sides, bare, strict=True)
    ]


def _with_picks(guessed: list[Interval], model: Profile, lower: str | None, upper: str | None) -> list[Interval] | None:
    """An end that was picked alone keeps the partner that it has. None if it has none."""
    if lower is None and upper is None:
        return guessed
    if NO_COLUMN in (lower, upper):
        return []
    known = next((one for one in guessed if lower in (None, one.lower) and upper in (None, one.upper)), None)
    if known:
        return [known, *(one for one in guessed if one is not known)]
    if guessed:
        lower, upper = lower or guessed[0].lower, upper or guessed[0].upper
    return [_interval(lower, upper, model)] if lower and upper else None


def _check_order(interval: Interval, profiles: Profiles) -> None:
    lower, upper = profiles[interval.lower], profiles[interval.upper]
    if lower is upper:
        raise InputError(f"{quoted(lower.text)} can't be both ends of a prediction interval (--lower, --upper).")
    if np.sum(lower.values > upper.values) > np.sum(lower.values <= upper.values):
        raise InputError(
            f"The lower end {quoted(lower.text)} is above the upper end {quoted(upper.text)} in most rows. "
            "Swap them, or pick other columns (--lower, --upper)."
        )


def sure_ends(table: Table, picks: RolePicks) -> list[str]:
    """Those that can't be guessed to be the outcome, as "Lo 80" could. "p10" may yet be the probability of a class."""
    pairs = (pair for pair in pairs_among(table.names) if not pair[0].is_quantile)
    sure = (end.column for pair in pairs if level_of(*pair) or "ci" in pair[0].stem for end in pair)
    return [name for name in (*sure, *picks.ends) if table.find(name)]


def models_with_intervals(
    profiles: Profiles, actual: Profile, predictions: Sequence[Profile], picks: RolePicks, notes: list[str]
) -> tuple[ModelColumns, ...]:
    """An end is no model, unless the user named it as one."""
    named = (one.text for one in profiles.all if one is not actual and end_named(one.text) and one.is_numeric)
    # "lasso_0.1" and "lasso_0.9" are two models, and neither keeps above the other.
    pairs = [pair for pair in pairs_among(named) if _are_in_order(*(profiles[end.column] for end in pair))]
    ends = {end.column for pair in pairs for end in pair if not end.is_vague} | set(picks.ends)
    models = [one for one in predictions if picks.predictions or one.text not in ends]
    if not models:
        names = [one.text for one in predictions]
        text = f"{listed(names)} seem to be the ends of an interval. Which column holds the model's predictions?"
        raise Question(Topic.PREDICTION, text, names)
    if not (pairs or picks.lower or picks.upper):
        return tuple(ModelColumns(one.text, score=one.text) for one in models)
    others = [one for one in profiles.all if one in models or not (one is actual or one.text in ends)]
    owners, guessed = _Owners(profiles, actual, models, others), defaultdict[Profile, list[Interval]](list)
    with np.errstate(all="ignore"):
        for low, high in pairs:
            for model in owners.of(low, high):
                if model.text not in (low.column, high.column):
                    guessed[model].append(_interval(low.column, high.column, model))
        lowers, uppers = _picked(picks, owners, notes)
    found, level = [], picks.interval_level
    # A level that some names give only picks among the intervals. Any other corrects what the names seemed to say.
    is_named = any(one.level == level for own in guessed.values() for one in own)
    for model in models:
        intervals = _with_picks(_in_order(guessed[model], level), model, lowers.get(model), uppers.get(model))
        if intervals is None:
            end, lacking = (lowers[model], "upper") if model in lowers else (uppers[model], "lower")
            notes.append(
                f"{quoted(end)} makes no interval without its {lacking} end. {Advice.OTHER_END} (--{lacking})."
            )
        if intervals:
            _check_order(intervals[0], profiles)
            if level and not (is_named and intervals[0].level):
                intervals[0] = replace(intervals[0], level=level)
        found.append(ModelColumns(model.text, score=model.text, intervals=tuple(intervals or ())[:MOST_LEVELS]))
    used = {name for model in found for name in model.ends}
    levelled = next((pair for pair in pairs if level_of(*pair)), None)
    if levelled and not (used or picks.predictions or picks.lower or picks.upper):
        notes.append(
            f"{listed(end.column for end in levelled)} are not taken as a prediction interval, as no model's "
            f"predictions keep between them. {Advice.BOTH_ENDS} (--lower, --upper)."
        )
    return tuple(one for one in found if picks.predictions or one.name not in used) or tuple(found)
