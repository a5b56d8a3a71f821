"""The back-test of a rating scale: each grade's predicted rate against what happened."""

from collections import defaultdict

from core.analysis.restating import probability_model
from core.analysis.study import Study
from core.comparison.segment_checks import back_tests
from core.comparison.segments import Breakdown, names_grades, segments_of
from core.evaluation.groups import MOST_GRADES, GroupBy
from core.inference.methods import BACK_TEST
from core.metrics.metric import Effort
from core.metrics.rates import actual_rate, predicted_rate
from core.reading.column import Column
from core.results.sheet import Figure, Number, Part, Sheet
from core.roles.belonging import columns_in_use
from core.wording import capitalised, counted, listed, p_value, quoted


def grade_column(study: Study) -> Column | None:
    """One whose name says that it holds grades, if there are probabilities and outcomes to hold against each other."""
    if not (study.has_outcomes and probability_model(study)):
        return None
    in_use = columns_in_use(study.roles)
    named = (one for one in study.table.columns if names_grades(one.name) and one.name not in in_use)
    return next((one for one in named if 1 < one.variety <= MOST_GRADES), None)


def grades_of(study: Study) -> Breakdown:
    column, model = grade_column(study), probability_model(study)
    assert column and model
    own = model.evaluation
    return own.remembered("grades", lambda: segments_of([own], column, GroupBy.VALUES)).under(model)


def grades_sheet(grades: Breakdown, with_p: bool = True) -> Sheet:
    """The window has no room for the p-values."""
    segments, tests = grades.segments, back_tests(grades.parts)
    predicted, actual = grades.results(predicted_rate, Effort.NONE), grades.results(actual_rate, Effort.FULL)
    rows = tuple(
        (
            segments.parts[at].value,
            Number(segments.parts[at].rows),
            Figure(predicted_rate, predicted[at], Part.VALUE, precise=True),
            Figure(actual_rate, actual[at], precise=True),
            capitalised(tests[at].verdict),
            *["" if (p := tests[at].p_value) is None else Number(p, p_value)] * with_p,
        )
        for at in segments.shown
    )
    headers = (segments.column, "Rows", predicted_rate.label, actual_rate.label, "Prediction", *["p"] * with_p)
    return Sheet(
        headers, rows, title=f"Back-test of {quoted(grades.model.name)} by {segments.column}", methods=(BACK_TEST,)
    )


def grades_verdict(grades: Breakdown) -> str:
    """A committee acts on each grade that fails, so all of them are named."""
    segments, tests = grades.segments, back_tests(grades.parts)
    if not (tested := sum(one.p_value is not None for one in tests)):
        return "No grade can be tested."
    failed = defaultdict[str, list[str]](list)
    for at in (at for at in segments.shown if tests[at].fails):
        failed[tests[at].verdict].append(segments.parts[at].value)
    if not failed:
        return f"The actual rate is within chance of the predicted rate in each of {counted(tested, 'grade')}."
    ways = ", and ".join(f"{way} in {listed(names, MOST_GRADES)}" for way, names in failed.items())
    return f"Of {counted(tested, 'grade')}, the predicted rate is {ways}."
