"""The sentences of the methods paragraph that tell what was done to the rows, before any figure was taken."""

from collections.abc import Iterator

from core.analysis.study import Study
from core.citing import Method, Reference
from core.decisions.decision import How, Review, Search
from core.decisions.goal import clause_of, described
from core.decisions.model import Model
from core.derived.fit import Fit
from core.derived.recalibration import Recalibrated
from core.evaluation.groups import GroupBy
from core.evaluation.multiclass import Multiclass
from core.evaluation.rule import Top, Zones
from core.evaluation.scope import filter_text
from core.inference.methods import BY_CLUSTER
from core.inference.sampling import sampling_of
from core.metrics import counts
from core.results.belonging import from_clusters, so_many
from core.results.in_full import rule_of
from core.results.left_out import from_whom, reason_text
from core.results.rules.money import payoffs_method, valuation_method
from core.roles.logarithms import Logarithm
from core.shapes.events import UNKNOWN
from core.wording import amount, counted, joined, listed, lowered, percent, quoted

_YOUDEN = Reference("Youden, 1950", "Youden WJ (1950). Index for rating diagnostic tests. Cancer 3(1), 32–35.")
_SANDWICH = Reference(
    "Liang and Zeger, 1986",
    "Liang KY, Zeger SL (1986). Longitudinal data analysis using generalized linear models. Biometrika 73(1), 13–22.",
)


def _rows(study: Study) -> Iterator[Method]:
    roles, scope, scenario = study.roles, study.prepared.scope, study.analysis.scenario
    names = listed((model.name for model in study.models), most=20)
    if not study.has_outcomes:
        yield Method(f"The predictions of {names} were not evaluated, as no row had an outcome")
        return
    text = f"The predictions of {names} were evaluated against {quoted(str(roles.actual))} on {counted(scope.used)}"
    text += from_clusters(study, study.evaluation.judged)
    if study.source.layout.crosstab:
        text = f"Predictions were evaluated from a 2×2 table of {counted(study.evaluation.size, 'case')}"
    elif roles.weight and roles.weights_are_counts:
        text += f", which stood for {amount(study.evaluation.size)} cases by the counts in {quoted(roles.weight)}"
    if binary := study.binary:
        found = study.model.counts
        positives, negatives = (
            f" (n = {amount(size)}{from_clusters(study, binary.truth == truth)})" * binary.counted
            for truth, size in ((1, found.positives), (0, found.negatives))
        )
        text += f", with {quoted(binary.positive)} as positive{positives}"
        text += f" and {quoted(binary.negative)} as negative{negatives}"
    yield Method(text)
    if scenario.where:
        yield Method(f"Only rows where {joined(map(filter_text, scenario.where))} were used")
    if scope.left_out:
        reasons = joined(reason_text(why, rows) + from_whom(study, why) for why, rows in scope.left_out.items())
        left_out = sum(scope.left_out.values())
        figures = "any model's figures" if len(study.models) > 1 else "the figures"
        yield Method(f"Of {counted(study.table.row_count)}, {left_out:,} did not enter {figures} ({reasons})")


def _fit(fit: Fit) -> Iterator[Method]:
    recipe, name = fit.recipe, quoted(fit.equation.column)
    kind = "an unpenalised logistic" if fit.positive else "a least-squares"
    text = f"{name} came from {kind} regression on {listed(recipe.terms, most=30)}"
    if fit.train is None:
        yield Method(f"{text}, which had been fitted on other data and was applied unchanged")
        return
    text += f", fitted on {counted(fit.train.size)}"
    if fit.test:
        units = f"the clusters in {quoted(recipe.cluster)}" if recipe.cluster else "the rows"
        text += f" after {percent(recipe.test_size, 2)} of {units} were held out at random (seed {recipe.seed})"
    yield Method(text if fit.test else f"{text}, with none held out")
    if recipe.cluster:
        yield Method("Its coefficients have cluster-robust sandwich standard errors", (_SANDWICH,))
    else:
        yield Method(f"Its coefficients have {'Wald' if fit.positive else 'Student t'} intervals and tests")


def _recalibration(made: Recalibrated) -> Method:
    text = f"{quoted(made.model.name)} is {quoted(made.original.name)} recalibrated by {made.recipe.method} regression"
    if not made.has_own_rows:
        return Method(f"{text}, which had been fitted on other data")
    return Method(f"{text}, and was judged {'by cross-fitting' if made.is_cross_fitted else 'on other rows'}")


def _searched_rows(study: Study, model: Model, found: Search | Review, still_holds: bool) -> str:
    if found.file:
        return "on other data"
    are_the_same = study.has_rows_of(found, model)
    if tune_on := found.scenario.tune_on:
        rows = f"on the {counted(found.rows)} where {filter_text(tune_on)}, which were set aside"
        rows += "," if are_the_same else " at the time,"
    else:
        rows = "on the same rows" if are_the_same else f"on {counted(found.rows)} of the same data"
        rows += ", without separate validation,"
    return rows + " under other payoffs or another prevalence," * (are_the_same and not still_holds)


def cutoff_origin(study: Study, model: Model) -> Method:
    """How its cutoff was chosen, as the end of a sentence."""
    decision, goal = model.decision, study.analysis.goal
    assert decision
    if goal and model.follows_goal and (search := decision.search):
        is_youden = goal.maximize == counts.balanced_accuracy.key and not goal.conditions
        aim = "the highest Youden index" if is_youden else described(goal)
        aim = f"to give {aim}" if search.met else f"to come nearest to {aim}, which none gave"
        rows = _searched_rows(study, model, search, bool(study.search_here(model)))
        return Method(f"chosen {rows} {aim}", (_YOUDEN,) * is_youden)
    if decision.set_on:
        return Method("set on other data and applied unchanged")
    if decision.how is How.MATCH and (match := decision.match):
        figure = lowered(counts.recall.label) if match.on_recall else "number of rows flagged"
        return Method(f"set to match the {figure} of {quoted(match.model)}")
    if decision.how is How.START:
        usual = model.binary.has_probabilities or model.cutoff == 0
        return Method(f"left at the default{'' if usual else ', the median score'}")
    return Method("entered by hand")


def _capacity(rule: Top) -> Iterator[Method]:
    within = (
        f"each {'ISO ' * (rule.per is GroupBy.WEEK)}{rule.per} of {quoted(str(rule.time))}" if rule.per else "one list"
    )
    yield Method(
        f"Rows were ranked by score in {within}, before any filter, and ties were flagged only if all of them fitted"
    )
    yield Method(
        "Intervals and tests at this capacity were widened by Sugarcube's own rule, where the rows at its margin made "
        "a figure vary more"
    )


def _reviews(study: Study) -> Iterator[Method]:
    for model in study.scored_models:
        if isinstance(model.rule, Zones) and model.decision and (review := model.decision.review):
            yield Method("Rows under review counted as not flagged, and as flagged in the figures at the second cutoff")
            if review.floor:
                rows = _searched_rows(study, model, review, bool(study.review_found_here(model)))
                sure = f", with {percent(review.confidence, 4)} confidence" if review.confidence else ""
                yield Method(
                    f"The review zone was chosen {rows} as the smallest with which, for flagged and reviewed rows "
                    f"together, {clause_of(review.floor)}{sure}"
                )


def _cutoffs(study: Study) -> Iterator[Method]:
    if not (models := study.scored_models):
        return
    are_alike = len(set(map(rule_of, study.models))) == 1
    rules = dict.fromkeys(rule_of(model) + f" for {quoted(model.name)}" * (not are_alike) for model in models)
    yield Method(f"A row was predicted positive when {joined(rules)}")
    if capacity := models[0].capacity:
        yield from _capacity(capacity)
        return
    by_origin: dict[Method, list[str]] = {}
    for model in models:
        by_origin.setdefault(cutoff_origin(study, model), []).append(model.name)
    for origin, names in by_origin.items():
        whose = f" of {listed(names, most=20)}" * (len(by_origin) > 1)
        subject = f"The cutoffs{whose} were" if len(names) > 1 else f"The cutoff{whose} was"
        yield Method(f"{subject} {origin.text}", origin.references)
    if (goal := study.analysis.goal) and goal.confidence and any(model.follows_goal for model in models):
        yield Method("That confidence came from an exact binomial bound on the number of rows beyond the cutoff")


def _preparation(study: Study) -> Iterator[Method]:
    """What was made of the file's cells, where a reader could not take it for granted."""
    analysis = study.analysis
    for name, kind in analysis.logarithms:
        if kind is not Logarithm.NONE:
            yield Method(f"The logarithms ({kind}) in {quoted(name)} were turned back into amounts")
    if analysis.outcomes and analysis.unmatched not in (None, UNKNOWN):
        yield Method(f"Rows that the file of outcomes did not list were taken as {quoted(str(analysis.unmatched))}")
    if isinstance(study.evaluation, Multiclass) and not all(model.columns.label for model in study.models):
        yield Method("Where a model gave no label, the predicted class was the one with the highest score")


def steps(study: Study) -> Iterator[Method]:
    yield from _rows(study)
    yield from _preparation(study)
    for model in study.models:
        yield from _fit(model.fit) if model.fit else ()
        yield from [_recalibration(model.recalibrated)] if model.recalibrated else ()
        yield from [valuation_method(model.valued)] if model.valued else ()
    if study.analysis.scenario.payoffs and study.has_outcomes:
        yield payoffs_method(study.analysis.scenario.payoffs)
    yield from _cutoffs(study)
    yield from dict.fromkeys(_reviews(study))
    if study.roles.weight and not study.roles.weights_are_counts:
        yield Method(f"Rows were weighted by the sampling weights in {quoted(study.roles.weight)}")
    if prevalence := study.analysis.scenario.prevalence:
        yield Method(f"Figures that depend on prevalence were reweighted to a prevalence of {percent(prevalence, 4)}")


def dependence(study: Study) -> Iterator[Method]:
    """How intervals and tests allowed for rows that belong together."""
    for grouping in sampling_of(*(model.evaluation for model in study.models)).groupings:
        if grouping.is_time:
            why = f"As errors were serially correlated along {quoted(str(study.roles.time))}, intervals and tests"
            yield Method(f"{why} took {grouping.count} consecutive blocks of time as independent units", BY_CLUSTER)
        else:
            units = f"{so_many(grouping.count, str(study.roles.cluster))} in {quoted(str(study.roles.cluster))}"
            yield Method(f"Intervals and tests took the {units} as the independent units", BY_CLUSTER)
