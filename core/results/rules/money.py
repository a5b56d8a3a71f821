"""What the decisions earn, and a ranking by expected value, in words and as JSON."""

import math

import numpy as np

from core.analysis.study import Study
from core.citing import Method, Reference
from core.decisions.model import Model
from core.derived.valuation import Valued
from core.evaluation.binary import FLAG_NOTHING, Binary
from core.evaluation.calendar import date_text
from core.evaluation.confusion import Cell
from core.evaluation.rule import Cutoff, Rule, Zones
from core.metrics import counts
from core.metrics.calibration_check import Verdict, check_calibration
from core.metrics.count_family import CountMetric
from core.problems import InputError
from core.reading.dates import days_of, holds_dates
from core.results.figures import label_of, prevalence_remark
from core.results.note import Note, Remedy
from core.results.plain import Json
from core.results.results import Results
from core.results.rules.zones import value_with_review
from core.results.sheet import Sheet
from core.results.sheets import figures_sheet
from core.roles.roles import Pairs
from core.wording import Advice, counted, joined, money, percent, quoted

# What each cell comes to for whoever sets the payoffs.
CELL_WORDS = {Cell.TP: "caught", Cell.FP: "false alarm", Cell.FN: "missed", Cell.TN: "cleared"}
USUAL_CASES, FEWEST_IN_CLASS = 10_000, 10

_ELKAN = Reference(
    "Elkan, 2001",
    "Elkan C (2001). The foundations of cost-sensitive learning. Proceedings of the 17th International Joint "
    "Conference on Artificial Intelligence, 973–978.",
)


def has_stakes(study: Study) -> bool:
    """Whether both classes occur, with scores or with predicted labels."""
    return bool(study.binary and all(map(len, study.binary.ranking.sides[:2])))


def value_of(rule: Rule, evaluation: Binary) -> float:
    """At the stated prevalence. NaN without payoffs."""
    return float(counts.value.of(rule.counts(evaluation).at_prevalence(evaluation.prevalence)))


def _earned(rule: Rule, evaluation: Binary) -> str:
    value = value_of(rule, evaluation)
    return money(value, evaluation.currency) if math.isfinite(value) else "undefined"


def _rows_covered(evaluation: Binary) -> str:
    rows = counted(evaluation.size, "row" if evaluation.counted else "weighted row")
    return rows + " with an outcome" * bool(len(evaluation.ranking.unknown))


def days_covered(study: Study) -> str:
    """Such as ", dated 1 Sep 2026 to 30 Sep 2026". Empty without dates."""
    column = study.time_column
    try:
        days = days_of(column)[study.evaluation.judged] if column and holds_dates(column) else ()
    except InputError:  # Nothing says yet whether the day or the month comes first.
        return ""
    if np.isnat(days := np.asarray(days, "datetime64[D]")).all():
        return ""
    first, last = (date_text(float(end(days).astype(np.int64))) for end in (np.nanmin, np.nanmax))
    return f", dated {first}" + f" to {last}" * (last != first)


def value_scope(study: Study) -> str:
    """The rows and the period that a total value is for. The first call on some rows is slow."""
    evaluation = study.model.binary
    text = f"In {evaluation.currency}, over" if evaluation.currency else "Over"
    days = study.remembered("days covered", lambda: days_covered(study))
    return f"{text} {_rows_covered(evaluation)}{days}{prevalence_remark(evaluation.prevalence)}."


def value_verdict(model: Model) -> str:
    evaluation, label = model.binary, label_of(counts.value, model.binary)
    if isinstance(model.rule, Zones):
        return f"{label} over {_rows_covered(evaluation)}: {value_with_review(model.rule, evaluation)}"
    rules = (model.rule, Cutoff(evaluation.oriented(-math.inf)), Cutoff(FLAG_NOTHING))
    here, everyone, no_one = (_earned(rule, evaluation) for rule in rules)
    how = "with this rule" if model.decision else "as predicted"
    values = f"{here} {how}, {everyone} flagging everyone, {no_one} flagging no one"
    return f"{label} over {_rows_covered(evaluation)}: {values}."


def expected_text(model: Model) -> str:
    """What a ranking by value should earn, for rows that have no outcomes yet. Empty for any other model."""
    if not model.valued:
        return ""
    gain = money(float(counts.value.of(model.rule.counts(model.binary.as_expected))), cents=False)
    return f"By the probabilities, flagging them should gain {gain} in all."


def in_real_use(model: Model) -> tuple[str, dict[Cell, int]]:
    """A round number of cases at the stated prevalence, in words, and how many of them are in each cell."""
    evaluation, prevalence = model.binary, model.binary.prevalence
    assert prevalence
    cases = max(USUAL_CASES, 10 ** math.ceil(math.log10(FEWEST_IN_CLASS / min(prevalence, 1 - prevalence)) - 1e-9))
    found = model.counts.at_prevalence(prevalence)
    cells = {cell: round(float(found.cells[cell] / found.total * cases)) for cell in Cell}
    return f"Of {cases:,} cases, {percent(prevalence, 4)} of them {quoted(evaluation.positive)}", cells


def real_use_answer(model: Model) -> str:
    """Empty until there is a prevalence or a payoff."""
    evaluation, texts = model.binary, []
    if evaluation.prevalence:
        cases, cells = in_real_use(model)
        caught = f"{cells[Cell.TP]:,} would be caught and {cells[Cell.FN]:,} missed"
        texts.append(f"{cases}, {caught}, with {counted(cells[Cell.FP], 'false positive')}.")
    if evaluation.payoffs:
        value = value_of(model.rule, evaluation)
        outcome = f"{'lose' if value < 0 else 'earn'} {money(abs(value), evaluation.currency)}"
        texts.append(f"The predictions {outcome} over the file's {_rows_covered(evaluation)}.")
    return " ".join(texts)


def ranking_verdict(study: Study) -> str:
    """For a ranking by expected value in focus: what it earns, against the model that it is made from."""
    model = study.model
    original = next(one for one in study.models if model.valued and one.columns == model.valued.original)
    ours, theirs = (f"{_earned(one.rule, one.binary)} from {counted(one.counts.flagged)}" for one in (model, original))
    return f"By value: {ours}. By probability: {theirs}."


def real_use_sheet(results: Results) -> Sheet:
    """The figures that a prevalence or payoffs change."""
    model = results.study.model
    metrics = [one for one in results.metrics if isinstance(one, CountMetric) and one.applies_to(model.binary)]
    changing = sorted((one for one in metrics if not one.within_class), key=lambda one: one is not counts.value)
    return figures_sheet(model.evaluation, results.figures(model, changing))


def payoffs_method(payoffs: Pairs) -> Method:
    given = {cell.lower(): text for cell, text in payoffs}
    parts = (f"{given.get(cell.key, '0')} for a {cell.label.lower()}" for cell in Cell)
    return Method(f"The payoffs were {joined(parts)}")


def valuation_method(valued: Valued) -> Method:
    name, source = quoted(valued.model.name), quoted(valued.original.name)
    return Method(f"{name} ranked rows by their expected gain from being flagged, given {source}", (_ELKAN,))


def plain_valuation(valued: Valued) -> Json:
    payoffs = {cell.key: vars(formula) for cell, formula in zip(Cell, valued.formulas, strict=True)}
    return {"of": valued.original.name, "payoffs": payoffs}


def payoff_notes(evaluation: Binary) -> list[Note]:
    """An error that pays more than being right is most likely a cost without its minus sign."""
    if not (payoffs := evaluation.payoffs):
        return []
    notes = []
    for wrong, right in ((Cell.FP, Cell.TN), (Cell.FN, Cell.TP)):
        with np.errstate(all="ignore"):
            pays = np.nansum(payoffs[wrong] - payoffs[right]) > 0 and np.nansum(payoffs[wrong]) > 0
        if pays:
            error, other = (f"{cell.label.lower()} ({CELL_WORDS[cell]})" for cell in (wrong, right))
            text = f"By these payoffs, a {error} earns more than a {other}. {Advice.COST}."
            notes.append(Note(text, urgent=True))
    return notes


def losing_notes(study: Study, model: Model) -> list[Note]:
    """A capacity is filled even with rows that are not worth a place."""
    if not (model.valued and model.capacity):
        return []
    expected = model.binary.as_expected
    found = model.rule.counts(expected)
    if not (found.fp and found.earned):
        return []
    rows = found.fp if expected.counted else model.rule.flagged_rows(expected)[1]
    text = (
        f"For {counted(rows)} of those flagged, {quoted(model.name)} is below 0. Flagging them should lose "
        f"{money(-found.earned[1], model.binary.currency)} in all, so skip them, or take fewer places."
    )
    return [Note(text, urgent=model is study.model)]


def valuation_notes(study: Study) -> list[Note]:
    notes = []
    for valued in study.valued:
        original = next(model for model in study.models if model.columns == valued.original)
        name, source = quoted(valued.model.name), quoted(original.name)
        text = f"{name} is how much more a row should earn flagged than left alone, by {source} and the payoffs."
        if not any(formula.column for formula in valued.formulas):
            text += " No payoff names a column, so rows with the same probability are worth the same."
        notes.append(Note(text))
        is_mended = any(one.original in (made.model for made in study.recalibrated) for one in study.valued)
        if not is_mended and study.has_outcomes and check_calibration(original.binary).verdict is Verdict.OFF:
            text = (
                f"The probabilities of {source} are off, and so are the expected values. "
                f"{Advice.RECALIBRATE} (--recalibrate logistic)."
            )
            notes.append(Note(text, Remedy.RECALIBRATE, urgent=True, model=valued.model))
    return notes
