"""The arithmetic from a row's cells to a model's score, in any language."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.analysis.study import Study
from core.decisions.model import Model
from core.derived.curves import IsotonicCurve
from core.derived.fit import Fit
from core.derived.recalibration import Recalibrated
from core.derived.terms import Factor, Function
from core.derived.valuation import Valued
from core.evaluation.payoffs import Formula
from core.reading.column import Column
from core.reading.labels import label_key
from core.results.code.language import Language
from core.results.code.own_file import OwnFile
from core.roles.logarithms import Logarithm
from core.roles.pairing import predicted_classes
from core.roles.roles import ModelColumns, Scale
from core.roles.scores import beyond_limits
from core.wording import quoted

# Databases refuse a sum that is nested a thousand deep.
TERMS_AT_ONCE = 100
CROSS_FITTED = (
    "On the rows that the recalibration was fitted on, a few predictions differ from Sugarcube's, which judges each "
    "by a curve that left it out."
)


@dataclass(frozen=True)
class Score:
    """With `in_percent`, the text gives 57 for a score of 0.57. It `is_computed` unless it is just a cell."""

    text: str
    in_percent: bool = False
    is_computed: bool = True

    @property
    def value(self) -> str:
        return f"({self.text} / 100.0)" if self.in_percent else self.text


@dataclass(frozen=True)
class Scoring:
    study: Study
    language: Language
    file: OwnFile

    def column(self, name: str) -> Column:
        return self.file.cell(self.study.table[name], self.language)

    def of(self, model: Model) -> Score:
        if model.valued:
            return Score(self._gain(model.valued))
        if model.recalibrated:
            return Score(self._recalibrated(model.recalibrated))
        if model.columns.softmax:
            return Score(self._softmax(model.columns))
        score = self._cell(str(model.columns.score), model.columns.scale)
        return Score(self._confidence(model.columns, score.value)) if model.columns.is_confidence else score

    def _cell(self, name: str, scale: Scale = Scale.SCORE) -> Score:
        if fit := self.study.source.fit_of(name):
            return Score(self._fitted(fit), scale is Scale.PERCENT)
        column, home = self.column(name), self.study.table[name].home_with()
        score = self._number(column, scale) if home.place is None else self._item(column, home.place, scale)
        if home.logarithm is None:
            return score
        base = {Logarithm.BASE_10: "10", Logarithm.BASE_2: "2"}.get(Logarithm(home.logarithm))
        raised = self.language.call("power", base, score.text) if base else self.language.call("exp", score.text)
        return Score(f"({raised} - 1)" if home.logarithm == Logarithm.NATURAL_OF_ONE_MORE else raised)

    def _item(self, column: Column, place: tuple[int, int], scale: Scale) -> Score:
        return Score(self.language.item(column, *place), scale is Scale.PERCENT, is_computed=False)

    def _number(self, column: Column, scale: Scale) -> Score:
        if len(beyond_limits(column, column.numbers)[0]):
            self.language.remark(
                f"Cells of {quoted(column.name)} such as <0.01 get no prediction. Put a number in their place."
            )
        in_percent = not self.language.reads_percents if column.is_percent else scale is Scale.PERCENT
        return Score(self.language.number(column), in_percent, is_computed=False)

    def _logistic(self, log_odds: str, name: str = "probability") -> str:
        return self.language.step(name, f"1.0 / (1.0 + {self.language.call('exp', f'-{log_odds}')})")

    def _softmax(self, columns: ModelColumns) -> str:
        logits = {name: self._cell(name).value for name in columns.score_columns}
        own = logits.pop(str(columns.score))
        shares = " + ".join(self.language.call("exp", f"{other} - {own}") for other in logits.values())
        return self.language.step("probability", f"1.0 / (1.0 + {shares})")

    def _confidence(self, columns: ModelColumns, confidence: str) -> str:
        roles, column = self.study.roles, self.column(str(columns.label))
        names = list(dict.fromkeys((*column.labels.names, *roles.classes)))
        meant = dict(zip(names, map(label_key, predicted_classes(names, roles.same_class)), strict=True))
        self.language.needs_label(column, [name for name in names if meant[name] in map(label_key, roles.classes)])
        says_so = self.language.is_among(column, [name for name in names if meant[name] == label_key(roles.positive)])
        return self.language.step("probability", self.language.choice([(says_so, confidence)], f"1.0 - {confidence}"))

    def _predictor(self, fit: Fit, factor: Factor) -> str:
        language, scale = self.language, fit.recipe.scale_of(factor.column)
        value = self._cell(fit.recipe.column_for(factor.column), scale or Scale.SCORE).value
        value = f"(100.0 {language.times} {value})" if scale is Scale.PROBABILITY else value
        if factor.function is not Function.LOG:
            return value
        language.unless(f"{value} <= 0")
        return language.call("ln", value)

    def _fitted(self, fit: Fit) -> str:
        language, design = self.language, fit.equation.design
        values: dict[str, str] = {}
        categories: dict[str, Column] = {}
        for variable, factor in design.variables.items():
            if variable in design.levels:
                categories[variable] = self.column(fit.recipe.column_for(factor.column))
                language.needs_label(categories[variable], design.levels[variable])
            else:
                values[variable] = self._predictor(fit, factor)

        def part(factor: Factor, place: int) -> str:
            if column := categories.get(factor.variable):
                return language.indicator(language.is_among(column, [design.levels[factor.variable][place]]))
            value = values[factor.variable]
            return language.call("power", value, str(factor.power)) if factor.power > 1 else value

        def factors(place: int) -> list[str]:
            return [part(*one) for one in design.products[place]]

        for place in design.empty:  # A combination that the fit never saw.
            language.unless(f"{language.call('abs', language.total([(1, factors(place))]))} > 0")
        terms = [(one.value, factors(at)) for one, at in zip(fit.equation.coefficients, design.fitted, strict=True)]
        sums = [language.total(terms[at : at + TERMS_AT_ONCE]) for at in range(0, len(terms), TERMS_AT_ONCE)]
        total = " + ".join(f"({one})" for one in sums) if len(sums) > 1 else sums[0]
        return self._logistic(language.step("log-odds", total)) if fit.positive else language.step("amount", total)

    def _rising(self, columns: ModelColumns) -> str:
        """The probability of the positive class, or a score that is higher for it."""
        model = next(one for one in self.study.models if one.columns == columns)
        language, score = self.language, self.of(model)
        value = score.value
        if columns.scale.is_probability and not score.is_computed:
            low, high = self.study.table[str(columns.score)].span
            if low < 0 or (high > 1 and not score.in_percent):
                value = language.step(
                    "bounded score", language.choice([(f"{value} < 0", "0"), (f"{value} > 1", "1")], value)
                )
        if not columns.lower_is_positive:
            return value
        return language.step("turned score", f"1.0 - {value}" if columns.scale.is_probability else f"0.0 - {value}")

    def _recalibrated(self, made: Recalibrated) -> str:
        language, curve, score = self.language, made.recipe.curve, self._rising(made.original)
        assert curve
        if made.is_cross_fitted:
            language.remark(CROSS_FITTED)
        if isinstance(curve, IsotonicCurve):
            return language.step("recalibrated probability", language.curve(score, curve.scores, curve.chances))
        if curve.on_logit:
            ends = list(zip((f"{score} <= 0", f"{score} >= 1"), map(language.literal, curve.ends), strict=True))
            score = language.step("logit", language.choice(ends, language.call("ln", f"{score} / (1.0 - {score})")))
        log_odds = language.step("log-odds", language.total([(curve.intercept, ()), (curve.slope, [score])]))
        return self._logistic(log_odds, "recalibrated probability")

    def _difference(self, first: Formula, second: Formula) -> str:
        terms: list[tuple[float, Sequence[str]]] = []
        for sign, formula in ((1, first), (-1, second)):
            terms += [(sign * formula.factor, [self._cell(formula.column).value])] if formula.column else []
            terms.append((sign * formula.constant, ()))
        return self.language.total(terms)

    def _gain(self, valued: Valued) -> str:
        chance, times = self._rising(valued.original), self.language.times
        tp, fp, fn, tn = valued.formulas
        gain = f"{chance} {times} ({self._difference(tp, fn)}) + (1.0 - {chance}) {times} ({self._difference(fp, tn)})"
        return self.language.step("expected value", gain)


def slack_at(cutoff: float, model: Model) -> float:
    """How far short of the cutoff a computed score may fall, and still count as on it.

    A search puts the cutoff exactly on some row's score, and another system's arithmetic differs in the last digits.
    If some score is known to lie that little short of the cutoff, the slack is turned round to keep it out.
    """
    curve = model.recalibrated.recipe.curve if model.recalibrated else None
    known = model.recalibrated.columns[0].numbers if model.recalibrated else model.binary.scores
    if model.valued:
        slack = 6e-10 + 1e-11 * abs(cutoff)
    elif isinstance(curve, IsotonicCurve):
        slack, known = 1e-10, np.append(known, curve.chances)
    else:
        slack = 1e-10 * abs(cutoff * (1 - cutoff))
    slack = float(f"{slack:.0e}")
    near = model.binary.oriented(known[np.abs(known - cutoff) <= slack] - cutoff)
    return slack if (near >= 0).all() else -slack if (near < 0).all() else 0.0
