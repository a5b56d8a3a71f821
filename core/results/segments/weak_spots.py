"""A study's weak spots, as a sentence, as tables and as JSON."""

from dataclasses import dataclass, replace
from typing import assert_never

import numpy as np

from core.analysis.restating import with_probabilities
from core.analysis.study import Study
from core.arrays import Mask
from core.comparison.searchable import Searchable, searchable
from core.comparison.weak_spots import WeakSpot, WeakSpots, weak_spots
from core.comparison.weaknesses import Finding, Kind
from core.evaluation.groups import NoSuchRows
from core.evaluation.scope import filter_text, matching, spelled_filter
from core.inference import methods
from core.inference.sampling import has_streaks
from core.results.figures import positive_in_words
from core.results.plain import Json, plain_number
from core.results.rows.row_sets import RowSet
from core.results.sheet import Entry, Number, Sheet
from core.roles.belonging import columns_in_use
from core.roles.roles import Pairs
from core.wording import amount, capitalised, counted, joined, listed, number, p_value, quoted, shortened

_STAKE = "At stake is what these rows would be spared if they were like the others."
_STAKES = {
    Kind.MISSED: "extra misses",
    Kind.FALSE_ALARMS: "extra false alarms",
    Kind.POOR_RANKING: "extra misranked",
    Kind.RISK_TOO_LOW: "more than predicted",
    Kind.RISK_TOO_HIGH: "fewer than predicted",
    Kind.WRONG: "extra wrong",
    Kind.RUNS_HIGH: "too high in total",
    Kind.RUNS_LOW: "too low in total",
    Kind.LARGE: "extra error in total",
}


def _with_roles(study: Study) -> frozenset[str]:
    return frozenset(filter(None, (*columns_in_use(study.roles), study.roles.cluster)))


def can_search(study: Study) -> bool:
    return study.has_outcomes and not _with_roles(study).issuperset(study.table.names)


def _columns(study: Study) -> Searchable:
    """A ranking by value favours large amounts on purpose, so the columns of its payoffs describe no weakness."""
    formulas = study.model.valued.formulas if study.model.valued else ()
    stakes = sorted({one.column for one in formulas if one.column} - _with_roles(study))

    def find() -> Searchable:
        found = searchable(study.table, study.evaluation, {*_with_roles(study), *stakes}, study.roles.series)
        return replace(found, left_out=found.left_out | {"part of the expected value": stakes}) if stakes else found

    return study.evaluation.remembered("searchable", find)


def weak_spots_of(study: Study) -> WeakSpots:
    """For the model in focus. Only those of the latest rule are worth keeping."""
    if not study.has_outcomes:
        return WeakSpots()
    model, last = study.model, study.evaluation.memo.get("weak spots")
    if last is None or last[0] != model.rule:
        risks = study.binary and with_probabilities(study.binary)
        last = model.evaluation.memo["weak spots"] = model.rule, weak_spots(model, _columns(study).traits, risks)
    found: WeakSpots = last[1]
    return found


def where_text(where: Pairs) -> str:
    return " and ".join(filter_text(pair, lambda text: shortened(text, 32)) for pair in where)


@dataclass(frozen=True)
class InSpot(RowSet):
    where: Pairs

    def label(self, study: Study) -> str:
        return shortened(capitalised(where_text(self.where)))

    def mask(self, study: Study) -> Mask:
        try:
            return matching(study.table, self.where) & study.evaluation.judged
        except NoSuchRows:  # The file has been read again since.
            return np.zeros(study.table.row_count, bool)


def _whole(count: float) -> str:
    return amount(round(count)) if abs(count) >= 10 else number(count, 2)


def _what_happens(found: Finding, study: Study) -> str:
    here, elsewhere = found.metric.spell(found.value), found.metric.spell(found.elsewhere)
    errors = _whole(found.errors) + " by weight" * (not study.evaluation.counted)
    when = " at this cutoff" * bool(study.binary and study.binary.has_scores)
    match found.kind:
        case Kind.MISSED:
            rows = f"the {positive_in_words(study.roles)} rows"
            return f"the model catches {here} of {rows}{when}, against {elsewhere} elsewhere. {errors} missed"
        case Kind.FALSE_ALARMS:
            return (
                f"the model flags {here} of the negatives{when}, against {elsewhere} elsewhere. False alarms: {errors}"
            )
        case Kind.POOR_RANKING:
            how = "poorly, whatever the cutoff"
            return f"the model ranks the rows {how}: {found.metric.label} is {here}, against {elsewhere} elsewhere"
        case Kind.RISK_TOO_LOW | Kind.RISK_TOO_HIGH:
            promised, side = (
                found.metric.spell(found.predicted or 0),
                "low" if found.kind is Kind.RISK_TOO_LOW else "high",
            )
            return f"the model's risks are too {side}: it predicts {promised}, and the actual rate is {here}"
        case Kind.WRONG:
            return f"the model is right on {here} of the rows, against {elsewhere} elsewhere. {errors} wrong"
        case Kind.RUNS_HIGH | Kind.RUNS_LOW:
            own, usual = (
                f"{number(abs(one), 3)} too {'high' if one > 0 else 'low'}" for one in (found.value, found.elsewhere)
            )
            return f"predictions are {own} on average, against {usual if found.elsewhere else 'no bias'} elsewhere"
        case Kind.LARGE:
            return f"predictions are off by {here} on average, against {elsewhere} elsewhere"
        case _:
            assert_never(found.kind)


def spot_text(spot: WeakSpot, study: Study) -> str:
    return f"Where {where_text(spot.where)}, {_what_happens(spot.finding, study)}."


def weak_spots_verdict(found: WeakSpots, study: Study) -> str:
    if found.spots:
        return spot_text(found.spots[0], study)
    if not study.has_outcomes:
        return "Without outcomes, nothing says where the model is weak. Pick a column to see its predictions by group."
    if not found.columns:
        return "There is no column to search for weak spots, such as a region, an age or a date."
    return f"No weak spot was found in {listed(found.columns, 3, 'or')}."


def _streaky_time(study: Study) -> str | None:
    """With streaks, a bad stretch of time is what chance looks like, and the search can't single one out."""
    return study.roles.time if has_streaks(study.evaluation) else None


def search_text(found: WeakSpots, study: Study) -> str:
    if not found.columns:
        return ""
    text = f"{counted(found.places, 'group')} of rows were tried, and the search allows for that."
    if found.paired < len(found.columns):
        text += f" Pairs were tried among the {found.paired} columns that look worst alone."
    if time := _streaky_time(study):
        return f"{text} Errors run in streaks along {quoted(time)}, so a bad stretch of time may be missing here."
    return f"{text} {_STAKE if found.spots else 'A small or slight weak spot can go unseen.'}"


def left_out_texts(study: Study) -> list[str]:
    left_out = _columns(study).left_out if study.has_outcomes else {}
    return [f"Not searched ({why}): {joined(map(quoted, names), 8)}." for why, names in left_out.items()]


def _stake(found: Finding) -> Entry:
    if found.money is not None:
        return Number(found.money, lambda money: f"{number(money)} in value")
    return Number(found.excess, lambda count: f"{_whole(count)} {_STAKES[found.kind]}")


def weak_spots_sheet(found: WeakSpots, study: Study) -> Sheet:
    def entries(spot: WeakSpot) -> tuple[Entry, ...]:
        own, metric = spot.finding, spot.finding.metric
        usual = Number(own.elsewhere, lambda value: f"{metric.spell(value)} elsewhere")
        if own.predicted is not None:
            usual = Number(own.predicted, lambda rate: f"{metric.spell(rate)} predicted")
        figures = (metric.label, Number(own.value, metric.spell), usual)
        test = Number(spot.p_value, p_value, otherwise="…")
        return where_text(spot.where), Number(spot.rows), *figures, _stake(own), test

    return Sheet(
        ("Where", "Rows", "Figure", "There", "Against", "At stake", "p"),
        tuple(map(entries, found.spots)),
        tuple(f"{spot_text(spot, study)}\n{_STAKE}" for spot in found.spots),
        "Weak spots, the worst first",
        (methods.WEAK_SPOTS,),
    )


def columns_sheet(study: Study) -> Sheet:
    """Each column that has no role, with what the search made of it, and last the prediction's own."""
    found = weak_spots_of(study)
    left_out = _columns(study).left_out if study.has_outcomes else {}
    said = dict.fromkeys(found.columns, "Nothing found")
    said |= {name: "See Over time" for name in found.columns if name == _streaky_time(study)}
    said |= {name: "In a weak spot" for spot in found.spots for name, _ in spot.where}
    reasons = {name: f"Not searched: {why}." for why, names in left_out.items() for name in names}
    names = sorted(
        (name for name in study.table.names if name not in _with_roles(study)),
        key=lambda name: name not in found.columns,
    )
    if study.model.name in study.table.names:
        names.append(study.model.name)
        said[study.model.name] = "The prediction"
    if not study.has_outcomes:
        return Sheet(("Column",), tuple((name,) for name in names), title="The columns")
    rows = tuple((name, said.get(name, "Not searched")) for name in names)
    return Sheet(
        ("Column", "Search"), rows, tuple(reasons.get(name, "") for name in names), "The columns that were searched"
    )


def plain_spot(spot: WeakSpot) -> Json:
    found = spot.finding
    keys: Json = {"where": list(map(spelled_filter, spot.where)), "rows": spot.rows, "kind": found.kind.value}
    keys |= {"metric": found.metric.key, "value": found.value, "elsewhere": found.elsewhere, "p_value": spot.p_value}
    extra = {"predicted": found.predicted, "errors": found.errors, "excess": found.excess, "money": found.money}
    return keys | {key: plain_number(value) for key, value in extra.items() if value is not None}
