"""What else must change in an analysis when one choice does. Each function takes it as it was and as it is now."""

from dataclasses import replace

from core.analysis import reshaping, targets
from core.analysis.analysis import Analysis
from core.analysis.carrying import carried, with_stand_in
from core.analysis.choice import cleared
from core.roles.roles import Task

# These make sense only for one outcome and one positive class.
STAKES = (
    "goal",
    "scenario.payoffs",
    "valuations",
    "scenario.prevalence",
    "scenario.tolerance",
    "looks.segment_metric",
    "looks.segment_extras",
    "looks.time_metric",
)
_DIRECTIONS = ("picks.lower_is_positive", "picks.directions")
INTERVALS = ("picks.lower", "picks.upper", "picks.interval_level")
CLASSES = ("picks.task", "picks.positive", "picks.negative", "picks.class_scores", "picks.same_class")


def read_otherwise(before: Analysis, after: Analysis) -> Analysis:
    return after if after.carried_from else cleared(after, "roles", "layout", "targets")


def after_new_values(before: Analysis, after: Analysis) -> Analysis:
    return after if after.carried_from else cleared(after, "roles", "targets")


def after_sheet(before: Analysis, after: Analysis) -> Analysis:
    return carried(after) if before.roles else after


def _without_unused_key(analysis: Analysis) -> Analysis:
    return analysis if analysis.joins_files else cleared(analysis, "key")


def after_model_files(before: Analysis, after: Analysis) -> Analysis:
    """For other data, as many files as before stand for the same models. With none, the first file's model stays."""
    after, layout = _without_unused_key(replace(after, earlier_predictions=())), after.layout
    if before.earlier_predictions and len(before.earlier_predictions) == len(after.more_predictions):
        return after
    if after.more_predictions or not (layout and layout.files):
        return reshaping.to_be_reshaped(after)
    gone = {new for file in layout.files[1:] for _, new in file.outputs}
    staying = tuple(name for name in after.picks.predictions if name not in gone)
    after = cleared(replace(after, layout=replace(layout, files=layout.files[:1])), "roles", "targets", "looks.focus")
    return after.with_picks(predictions=staying)


def after_outcomes(before: Analysis, after: Analysis) -> Analysis:
    after = _without_unused_key(replace(after, earlier_outcomes=None))
    after = after if after.outcomes else cleared(after, "unmatched")
    if before.earlier_outcomes:
        return after
    if before.carried_from and before.roles and before.roles.actual and not before.outcomes:
        return after  # The rule has an outcome already, and this says where to find it.
    if before.outcomes:
        return replace(carried(after, with_outcomes_file=True, with_model_files=True), earlier_outcomes=None)
    if after.layout and after.layout.long:
        after = replace(after, model_column=after.layout.long.column)
    after = cleared(after, "layout", "targets")
    return after_actual(before, cleared(after, "roles", "picks.actual", *CLASSES, *STAKES))


def after_unmatched(before: Analysis, after: Analysis) -> Analysis:
    """The outcome may gain a class, or lose one."""
    return after if after.carried_from else cleared(after, "roles", "targets", *CLASSES, *STAKES)


def after_actual(before: Analysis, after: Analysis) -> Analysis:
    """A direction was set for the old outcome's positive class. With no outcome, it is all that is known."""
    if target := targets.target_named(after, after.picks.actual):
        return targets.switched(after, target)
    if before.awaits_outcome and before.roles and before.roles.actual and after.picks.actual:
        return with_stand_in(before, before.roles.actual, after.picks.actual)
    had_outcome = before.roles.actual if before.roles else before.picks.actual
    after = cleared(after, *_DIRECTIONS) if had_outcome else after
    return after.with_picks(predictions=tuple(name for name in after.picks.predictions if name != after.picks.actual))


def after_predictions(before: Analysis, after: Analysis) -> Analysis:
    """The outcome stays, and so does all that was said about the models that stay."""
    roles, picks, columns = before.roles, after.picks, after.picks.predictions
    if any(name not in columns for _, name in picks.class_scores):
        picks = replace(picks, class_scores=())
    if roles is None:
        return replace(after, picks=replace(picks, actual=None) if picks.actual in columns else picks)
    if roles.actual in columns:
        return cleared(replace(after, picks=picks), "picks.actual", *CLASSES, *_DIRECTIONS, *STAKES)
    scored = [model for model in roles.models if model.score_columns]
    stays = any(name in columns for name in roles.listed)
    scales = {model.score_columns[0]: picks.scale for model in scored if picks.scale}
    lower = {model.name: picks.lower_is_positive for model in scored if picks.lower_is_positive is not None}
    picks = replace(
        picks,
        actual=roles.actual or picks.actual,
        task=roles.task if stays else picks.task,
        positive=(roles.actual and (stays or len(roles.classes) == 2) and roles.positive) or picks.positive,
        score_is_for=picks.score_is_for if stays else None,
        scale=None,
        scales=tuple((scales | dict(picks.scales)).items()),
        lower_is_positive=None,
        directions=tuple((lower | dict(picks.directions)).items()),
    )
    after = replace(after, picks=picks)
    return after if picks.positive or not roles.positive else cleared(after, *STAKES)


def after_task(before: Analysis, after: Analysis) -> Analysis:
    return after if after.picks.task is Task.BINARY else cleared(after, "picks.positive")


def after_positive(before: Analysis, after: Analysis) -> Analysis:
    """No positive class goes back to all the classes."""
    picks, roles = after.picks, before.roles
    if picks.task is (Task.REGRESSION if picks.positive else Task.BINARY):
        after = after.with_picks(task=None)
    if not (before.carried_from and roles and roles.actual and len(roles.classes) == 2):
        return cleared(after, *_DIRECTIONS)
    # Other data may have no outcomes to show which way a score points, but the rule knows.
    swapped = picks.positive == roles.negative
    single = (model for model in roles.models if model.score and not (model.class_scores or model.is_confidence))
    directions = tuple((model.name, model.lower_is_positive != swapped) for model in single)
    return after.with_picks(directions=directions, negative=roles.positive if swapped else None)


def after_scale(before: Analysis, after: Analysis) -> Analysis:
    """The user vouches for these scores, so they are no longer held against the earlier ones."""
    picks = after.picks
    named = {name for name, _ in picks.scales}
    scores = (model.score for model in (before.roles.models if before.roles else ()) if model.score)
    said = {name: scale for name in (*scores, *named) if (scale := picks.scale_of((name,)))}
    return replace(
        after,
        # On other data, a fit that has such a score among its predictors must take it the same way.
        fits=tuple(
            replace(one, scales=tuple((dict(one.scales) | said).items())) if before.carried_from else one
            for one in after.fits
        ),
        decisions=tuple(
            replace(one, spread=None) if picks.scale or one.model in named else one for one in after.decisions
        ),
    )


def after_direction(before: Analysis, after: Analysis) -> Analysis:
    """A model that was turned round loses its search. The others keep theirs, and with them the goal."""
    was = {model.name: model.lower_is_positive for model in before.roles.models} if before.roles else {}
    was = dict(before.picks.directions) | was
    turned = {name for name, lower in after.picks.directions if lower != was.get(name)}
    after = after.with_decisions(one.without_search() for one in after.decisions if one.model in turned)
    return after if any(one.search for one in after.decisions) else cleared(after, "goal")


def after_belonging(before: Analysis, after: Analysis) -> Analysis:
    """A promise made for the rows as they were taken to be does not hold for them now."""
    return cleared(after, "goal") if after.goal and after.goal.confidence else after


def after_top(before: Analysis, after: Analysis) -> Analysis:
    return after if after.top else cleared(after, "per")


def after_payoffs(before: Analysis, after: Analysis) -> Analysis:
    after = after if after.scenario.payoffs else cleared(after, "valuations")
    needs_payoffs = after.goal and "value" in (after.goal.maximize, *(one.key for one in after.goal.conditions))
    return cleared(after, "goal") if needs_payoffs and not after.scenario.payoffs else after
