"""Takes an analysis to other data. Nothing is guessed, searched or fitted again on the way."""

from dataclasses import replace
from pathlib import Path

from core.analysis.analysis import Analysis, Target
from core.decisions.decision import Decision
from core.derived.fit import Recipe
from core.roles.roles import NO_COLUMN, ModelColumns, Pairs, RolePicks, Roles


def picks_for(roles: Roles, picks: RolePicks) -> RolePicks:
    """Picks that leave nothing to be guessed, so that a later edit changes only what it names."""
    scored = [model for model in roles.models if model.score_columns and roles.classes]
    confident = {model.label if model.is_confidence else NO_COLUMN for model in scored if model.score and model.label}
    return replace(
        picks,
        actual=roles.actual or picks.actual,
        predictions=roles.listed,
        task=roles.task if roles.actual else picks.task,
        positive=(roles.positive or None) if roles.actual else picks.positive,
        negative=roles.negative if roles.actual else picks.negative,
        score_is_for=confident.pop() if len(confident) == 1 else picks.score_is_for,
        cluster=roles.cluster or picks.cluster,
        time=roles.time or picks.time,
        scale=None,
        scales=tuple((model.score_columns[0], model.scale) for model in scored),
        lower_is_positive=None,
        directions=tuple((model.name, model.lower_is_positive) for model in scored if model.score),
    )


def _stamped(decision: Decision, origin: str) -> Decision:
    search = decision.search and replace(decision.search, file=decision.search.file or origin)
    review = decision.review and replace(decision.review, file=decision.review.file or origin)
    return replace(decision, search=search, review=review, set_on=decision.set_on or origin)


def _settled(target: Target) -> Target:
    roles = target.roles
    return Target(picks_for(roles, target.picks), replace(roles, notes=(), strays=())) if roles else target


def carried(
    analysis: Analysis, file: Path | None = None, with_outcomes_file: bool = False, with_model_files: bool = False
) -> Analysis:
    """For another file, or for the same one after it has changed.

    Keys such as 1, 2, 3 would match the old outcomes just as well, so the outcomes file stays behind unless asked for.
    So do the files of other models. A reference goes along, and one that is some rows remembers their file.
    """
    own = ((one, carried(replace(one.analysis, file=analysis.file), file, True, True)) for one in analysis.exhibits)
    analysis = replace(analysis, exhibits=tuple(replace(one, analysis=new, is_outdated=True) for one, new in own))
    origin, roles, picks = analysis.data_name, analysis.roles, analysis.picks
    if roles:
        picks = picks_for(roles, picks)
        # A rule that was made without outcomes can be judged on a file that has them.
        looks_for_outcomes = roles.actual is None and picks.actual != NO_COLUMN
        roles = None if looks_for_outcomes else replace(roles, notes=(), strays=())
    if analysis.outcomes and not with_outcomes_file:
        analysis = replace(
            analysis, outcomes=None, earlier_outcomes=analysis.outcomes, awaits_outcome=roles is not None
        )
    if analysis.more_predictions and not with_model_files:
        analysis = replace(analysis, more_predictions=(), earlier_predictions=analysis.more_predictions)
    if file and analysis.reference and file.resolve() == analysis.reference.resolve():
        analysis = replace(analysis, reference=None)
    elif file and file != analysis.file and analysis.reference_rows and not analysis.reference:
        analysis = replace(analysis, earlier_reference=analysis.file)
    analysis = replace(analysis, targets=tuple(map(_settled, analysis.targets)))
    analysis = replace(analysis, top_set_on=(analysis.top_set_on or origin) if analysis.top else None)
    decisions = tuple(_stamped(one, origin) for one in analysis.decisions)
    return replace(
        analysis, file=file or analysis.file, picks=picks, roles=roles, decisions=decisions, carried_from=origin
    )


def applied_to(analysis: Analysis, file: Path) -> Analysis:
    """As `carried`, and the file that is left becomes the reference if there is none, and it can stand alone."""
    left, new = analysis.file, carried(analysis, file)
    stands_alone = analysis.own_inputs == [left] and analysis.reading == analysis.reading.about_cells()
    if analysis.reference or analysis.reference_rows or not (stands_alone and left.exists()):
        return new
    return new if left.resolve() == file.resolve() else replace(new, reference=left)


def with_stand_in(analysis: Analysis, gone: str, column: str) -> Analysis:
    """`column` takes over the part of one that the file no longer has, in the rule and in the fits."""

    def new(name: str) -> str:
        return column if name == gone else name

    def by_class(pairs: Pairs) -> Pairs:
        return tuple((label, new(name)) for label, name in pairs)

    def renamed(model: ModelColumns) -> ModelColumns:
        score, label = model.score and new(model.score), model.label and new(model.label)
        return replace(model, name=new(model.name), score=score, label=label, class_scores=by_class(model.class_scores))

    def redirected(recipe: Recipe) -> Recipe:
        used = (recipe.actual, *(recipe.equation.design.predictors if recipe.equation else ()))
        now = ((name, new(recipe.column_for(name))) for name in used)
        return replace(recipe, stand_ins=tuple(pair for pair in now if pair[0] != pair[1]))

    def ends(pairs: Pairs) -> Pairs:
        return tuple((new(model), end) for model, end in pairs)

    picks, roles, focus = analysis.picks, analysis.roles, analysis.looks.focus
    picks = replace(
        picks,
        actual=picks.actual and new(picks.actual),
        predictions=tuple(map(new, picks.predictions)),
        class_scores=by_class(picks.class_scores),
        score_is_for=picks.score_is_for and new(picks.score_is_for),
        scales=tuple((new(name), scale) for name, scale in picks.scales),
        directions=tuple((new(name), lower) for name, lower in picks.directions),
        lower=ends(picks.lower),
        upper=ends(picks.upper),
    )
    return replace(
        analysis,
        picks=picks,
        roles=roles
        and replace(roles, actual=roles.actual and new(roles.actual), models=tuple(map(renamed, roles.models))),
        exhibits=tuple(replace(one, analysis=with_stand_in(one.analysis, gone, column)) for one in analysis.exhibits),
        fits=tuple(map(redirected, analysis.fits)),
        decisions=tuple(replace(one, model=new(one.model)) for one in analysis.decisions if one.model != column),
        recalibrations=tuple(replace(one, model=one.model and new(one.model)) for one in analysis.recalibrations),
        valuations=tuple(replace(one, model=one.model and new(one.model)) for one in analysis.valuations),
        looks=replace(analysis.looks, focus=focus and new(focus)),
    )
