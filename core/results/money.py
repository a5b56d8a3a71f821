"""What the decisions earn, and a ranking by expected value, in words and as JSON."""

import math

from core.analysis.study import Study
from core.citing import Method, Reference
from core.decisions.model import Model
from core.derived.valuation import Valued
from core.evaluation.binary import FLAG_NOTHING, Binary
from core.evaluation.confusion import Cell
from core.evaluation.rule import Cutoff, Rule
from core.metrics import counts
from core.metrics.calibration_check import Verdict, check_calibration
from core.metrics.count_family import CountMetric
from core.results.figures import label_of
from core.results.note import Note, Remedy
from core.results.plain import Json
from core.results.results import Results
from core.results.sheet import Sheet
from core.results.sheets import figures_sheet
from core.roles.roles import Pairs
from core.wording import counted, joined, money, quoted

_ELKAN = Reference(
    "Elkan, 2001",
    "Elkan C (2001). The foundations of cost-sensitive learning. Proceedings of the 17th International Joint "
    "Conference on Artificial Intelligence, 973–978.",
)


def has_stakes(study: Study) -> bool:
    """Whether both classes occur, with scores or with predicted labels."""
    return bool(study.binary and all(map(len, study.binary.ranking.sides[:2])))


def _earned(rule: Rule, evaluation: Binary) -> str:
    value = counts.value.of(rule.counts(evaluation).at_prevalence(evaluation.prevalence))
    return money(value, evaluation.currency) if math.isfinite(value) else "undefined"


def value_verdict(model: Model) -> str:
    evaluation = model.binary
    rules = (model.rule, Cutoff(evaluation.oriented(-math.inf)), Cutoff(FLAG_NOTHING))
    here, everyone, no_one = (_earned(rule, evaluation) for rule in rules)
    how, label = "with this rule" if model.decision else "as predicted", label_of(counts.value, evaluation)
    return f"{label}: {here} {how}, {everyone} flagging everyone, {no_one} flagging no one."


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
                "Recalibrate them (--recalibrate logistic)."
            )
            notes.append(Note(text, Remedy.RECALIBRATE, urgent=True, model=valued.model))
    return notes
