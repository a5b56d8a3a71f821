"""Calibration and recalibration, in words and as JSON."""

from dataclasses import asdict

from core import citing
from core.analysis.restating import with_probabilities
from core.derived.recalibration import Method, Recalibrated
from core.evaluation.binary import Binary
from core.evaluation.scope import filter_text
from core.metrics.calibration import BRIER_PARTS, calibration_intercept, calibration_slope
from core.metrics.calibration_check import SLOPE_MISS, CalibrationCheck, Stretch, Verdict, check_calibration
from core.metrics.probability import brier
from core.results.figures import prevalence_remark
from core.results.note import Note, Remedy
from core.results.plain import Json
from core.wording import capitalised, counted, fixed, number, percent, quoted

QUESTION = "Do the probabilities hold?"
CALIBRATION_METRICS = (brier, *BRIER_PARTS, calibration_slope, calibration_intercept)
VERDICT_METHOD = citing.Method(
    "Calibration was judged by exact binomial tests over ranges of the predicted probabilities, with "
    "Bonferroni's correction, and by the calibration slope"
)
# Past this many times the rows at hand, the number needed says nothing useful.
LARGEST_SHORTFALL = 1_000
FAR_MORE = 3


def _miss(stretch: Stretch, evaluation: Binary) -> str:
    # The ends of a wide stretch need no more than whole percents.
    ends = (round(end, 2) if stretch.high - stretch.low > 0.1 else end for end in (stretch.low, stretch.high))
    low, high, predicted = map(percent, (*ends, stretch.predicted))
    rows = counted(stretch.rows)
    if low == high:
        return f"a predicted {low} comes true {percent(stretch.observed)} of the time ({rows})"
    which = "the predictions" if stretch.rows >= evaluation.size else f"predictions from {low} to {high}"
    return f"{which} average {predicted}, but come true {percent(stretch.observed)} of the time ({rows})"


def _tilt(slope: float) -> str:
    way = "a little " * (abs(slope - 1) < SLOPE_MISS) + ("too extreme" if slope < 1 else "too timid")
    return f"{way} (slope {fixed(slope, 2)})"


def _overall_miss(whole: Stretch, check: CalibrationCheck, evaluation: Binary) -> str:
    """A stretch is named too, if it misses the other way or by far more."""
    gap, worst = whole.observed - whole.predicted, check.worst
    text = f"No: overall, the probabilities are too {'low' if gap > 0 else 'high'}. They average "
    text += f"{percent(whole.predicted, 1)}, and the actual rate is {percent(whole.observed, 1)}."
    if worst and not 0 < (worst.observed - worst.predicted) / gap < FAR_MORE:
        text += f" {capitalised(_miss(worst, evaluation))}."
    return text if check.slope is None else f"{text} They are also {_tilt(check.slope)}."


def calibration_verdict(evaluation: Binary) -> str:
    """The answer to `QUESTION`."""
    if (restated := with_probabilities(evaluation)) is not evaluation:
        return f"{calibration_verdict(restated)} The probabilities are those in {quoted(restated.name)}."
    if not evaluation.has_probabilities:
        return "These are plain scores, not probabilities. Recalibrating turns them into probabilities."
    check = check_calibration(evaluation)
    if check.lack:
        return f"Not sure: {check.lack}."
    if check.overall and check.verdict is Verdict.OFF:
        return _overall_miss(check.overall, check, evaluation)
    tilt = "" if check.slope is None else f"the probabilities are {_tilt(check.slope)}"
    if check.worst:
        miss = _miss(check.worst, evaluation)
        text = f"No: {miss}." if check.verdict is Verdict.OFF else f"Not sure: {miss}, which could still be chance."
        return text + f" From end to end, {tilt}." * bool(tilt)
    if check.verdict is Verdict.OFF:
        return f"No: {tilt}."
    if check.verdict is Verdict.GOOD:
        fit = "as far as these rows show: the probabilities match how often things happen"
        return f"Yes, nearly: {tilt}." if tilt else f"Yes, {fit}."
    rows = f"{counted(evaluation.size)} {'is' if evaluation.size == 1 else 'are'}"
    needed = float(f"{check.shortfall * evaluation.size:.2g}")
    more = f" It takes about {needed:,.0f}." * (evaluation.size < needed < LARGEST_SHORTFALL * evaluation.size)
    return f"Not sure: nothing is clearly off, but {rows} too few to tell.{more}"


def plain_calibration(evaluation: Binary) -> Json | None:
    if not (evaluation.has_probabilities and evaluation.size):
        return None
    check = check_calibration(evaluation)
    worst = asdict(check.worst) if check.worst else None
    return {"verdict": check.verdict.value, "text": calibration_verdict(evaluation), "worst_stretch": worst}


def plain_recalibration(made: Recalibrated) -> Json:
    recipe = made.recipe
    keys: Json = {"of": recipe.model, "method": recipe.method.value, "cross_fitted": made.is_cross_fitted}
    if recipe.method is Method.LOGISTIC and recipe.logistic:
        keys |= {"intercept": recipe.logistic.intercept, "slope": recipe.logistic.slope}
    return keys


def recalibration_text(made: Recalibrated) -> str:
    """Which rows it was fitted on, and why its figures can be trusted."""
    origin = made.recipe.origin
    assert origin
    if not made.has_own_rows:
        return f"It keeps the curve that it got on {origin.file}."
    where = " and ".join(map(filter_text, (*origin.scenario.where, *filter(None, [origin.scenario.tune_on]))))
    rows = f"the rows where {where}" if where else "all the rows"
    rows += prevalence_remark(origin.scenario.prevalence)
    if made.is_cross_fitted:
        return f"It is fitted on {rows}, and each of them is judged by a fit that left it out."
    return f"It is fitted on {rows}, and judged on the others."


def recalibration_formula(made: Recalibrated) -> str:
    curve, original = made.recipe.logistic, made.original
    if made.recipe.method is not Method.LOGISTIC or curve is None:
        return ""
    slope = -curve.slope if original.lower_is_positive else curve.slope
    term = f"logit({quoted(original.name)})" if curve.on_logit else quoted(original.name)
    return f"Log-odds = {number(curve.intercept, 6)} {'−' if slope < 0 else '+'} {number(abs(slope), 6)} × {term}."


def recalibration_notes(made: Recalibrated, file: str) -> list[Note]:
    origin, name = made.recipe.origin, quoted(made.model.name)
    assert origin
    if made.has_own_rows:
        return [Note(f"{name}: {recalibration_text(made)} {recalibration_formula(made)}".strip())]
    # The same file, corrected or sorted, still has the rows of the fit, and they can't be told from the others.
    same_name = origin.file == file
    text = f"{name} keeps the curve that it got on {'an earlier ' * same_name}{origin.file}."
    text += " The rows that it was fitted on can't be told apart here, and any that remain flatter it." * same_name
    return [Note(text, Remedy.REFIT, urgent=same_name, shown=True)]
