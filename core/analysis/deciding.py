"""The only ways in which a rule changes: by hand, by Match, and by a search for a goal."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from math import isnan
from typing import assert_never

from core.analysis import choices
from core.analysis.analysis import Analysis
from core.analysis.study import Study
from core.decisions.decision import Decision, How, Match, Review
from core.decisions.goal import Condition, Goal
from core.decisions.model import Model
from core.decisions.review import first_review, review_until
from core.decisions.search import matching_cutoff, search
from core.evaluation.binary import Binary
from core.evaluation.cutoff_text import parse_cutoff, shown_cutoff
from core.evaluation.rule import Cutoff, Handle, Rule, Top, Zones
from core.problems import InputError
from core.wording import quoted
from core.words import worded


def moved(study: Study, cutoffs: Mapping[str, float], handle: Handle = Handle.CUTOFF) -> Study:
    """Passes over a value whose model, scale or kind of rule has gone since it was set. It takes no pass over rows."""
    wanted = [
        (model, model.decision, value)
        for model in study.models
        if model.decision and (value := cutoffs.get(model.name)) is not None and handle in model.rule.handles
        if handle is Handle.TOP or not (model.columns.scale.is_probability and (value < 0 or value > 1))
    ]
    match handle:
        case Handle.CUTOFF:
            return _with_decisions(study, (one.moved(Cutoff(value), How.HAND) for _, one, value in wanted))
        case Handle.REVIEW:
            return _with_decisions(
                study, (replace(one, review=Review(model.within_cutoff(to))) for model, one, to in wanted)
            )
        case Handle.TOP:
            top = next((max(1, int(value)) for *_, value in wanted), study.analysis.top)
            set_on = study.analysis.top_set_on if top == study.analysis.top else None
            return replace(study, analysis=replace(study.analysis, top=top, top_set_on=set_on))
        case _:
            assert_never(handle)


def _with_decisions(study: Study, decisions: Iterable[Decision]) -> Study:
    return replace(study, analysis=study.analysis.with_decisions(decisions))


def check_scores(study: Study, flag: str) -> None:
    if study.binary is None:
        hint = " Pick one class against the rest with --positive." if study.roles.classes else ""
        raise InputError(f"{flag} needs two classes, and this is {study.roles.task.value}.{hint}")
    if not study.scored_models:
        raise InputError(f"{quoted(study.model.name)} holds predicted labels, not scores, so it has no cutoff.")


def _for_each_model(study: Study, texts: Sequence[str], flag: str) -> dict[str, float]:
    """One cutoff for each model, or one for all: all the expected values if one is in focus, and else the rest."""
    check_scores(study, flag)
    models = study.models if len(texts) == len(study.models) else study.scored_models
    if len(texts) not in (1, len(models)):
        each = f", or once for each of the {len(models)} models" if len(models) > 1 else ""
        raise InputError(f"Give {flag} once{each}.")
    if len(texts) == 1:
        models = [one for one in models if bool(one.valued) == bool(study.model.valued)]
        texts = list(texts) * len(models)
    return {one.name: parse_cutoff(text, one.binary) for one, text in zip(models, texts, strict=True)}


def typed(study: Study, texts: Sequence[str]) -> Study:
    return moved(study, _for_each_model(study, texts, "--cutoff"))


def _with_reviews(study: Study, review_of: Callable[[Model], Review | None]) -> Study:
    return _with_decisions(
        study, (replace(model.decision, review=review_of(model)) for model in study.models if model.decision)
    )


def check_review(model: Model, start: float) -> None:
    evaluation = model.binary
    if evaluation.oriented(start) > evaluation.oriented(model.cutoff) or (isnan(start) and not isnan(model.cutoff)):
        side = "above" if evaluation.columns.lower_is_positive else "below"
        raise InputError(
            f"The review zone can't start at {shown_cutoff(start, evaluation)} (--review-from). It lies on the "
            f"unflagged side, so it must start {side} the cutoff of {shown_cutoff(model.cutoff, evaluation)}."
        )


def reviewed_from(study: Study, texts: Sequence[str]) -> Study:
    """With no texts, there is no review zone."""
    if not texts:
        return _with_reviews(study, lambda model: None)
    starts = _for_each_model(study, texts, "--review-from")
    for model in (one for one in study.scored_models if one.name in starts):
        check_review(model, starts[model.name])
    return _with_reviews(study, lambda model: Review(starts[model.name]) if model.name in starts else None)


def with_kind(analysis: Analysis, kind: type[Rule], study: Study, earlier: Analysis | None = None) -> Analysis:
    """Another kind of rule: as it was in an `earlier` analysis that had this kind, or else near the one in `study`.

    Each model keeps its cutoff through all of them.
    """
    if kind is Top and earlier:
        per = earlier.per if earlier.picks.time == analysis.picks.time else None
        return choices.PER.set(choices.TOP.set(analysis, earlier.top), per)
    if kind is Top:
        return choices.TOP.set(analysis, analysis.top or max(1, int(study.model.counts.flagged)))
    scored = {model.name: model.binary for model in study.scored_models}

    def review_of(one: Decision) -> Review | None:
        if kind is not Zones or one.review or one.model not in scored:
            return one.review if kind is Zones else None
        was, evaluation = earlier and earlier.decision_of(one.model), scored[one.model]
        kept = was.review if was and was.scale == one.scale else None
        if kept and evaluation.oriented(kept.start) < evaluation.oriented(one.rule.cutoff):
            return kept
        return first_review(evaluation, one.rule.cutoff)

    return choices.TOP.set(analysis, None).with_decisions(
        replace(one, review=review_of(one)) for one in analysis.decisions
    )


def reviewed_until(study: Study, floor: Condition, confidence: float | None) -> Study:
    def found(model: Model) -> Review:
        assert isinstance(model.tuning, Binary)
        return replace(review_until(floor, confidence, model.tuning, model.cutoff), scenario=study.analysis.scenario)

    check_scores(study, "--review-until")
    return _with_reviews(study, found)


def matched(study: Study, on_recall: bool) -> Study:
    """The other models get the recall, or the number flagged, of the one in focus."""
    anchor = study.model
    if study.analysis.top:
        raise InputError("Each model flags its top rows, so none has a cutoff to match.")
    if not any(model is not anchor for model in study.scored_models):
        raise InputError("Matching moves the cutoffs of the models that are not in focus, and none of those has one.")
    if on_recall and not anchor.counts.positives:
        raise InputError(
            worded("{Recall} can't be matched, as no row is actually positive. Match the rows flagged instead.")
        )
    match = Match(anchor.name, anchor.cutoff_rule, on_recall, anchor.evaluation.size)
    decisions = [
        model.decision.moved(Cutoff(matching_cutoff(model.binary, anchor.counts, on_recall)), How.MATCH, match)
        for model in study.models
        if model.decision and model is not anchor
    ]
    return _with_decisions(study, decisions)


def searched(study: Study, goal: Goal, or_nearest: bool) -> Study:
    """If some model can't meet the goal, the cutoffs move only with `or_nearest`."""
    decisions, met = [], True
    for model in study.scored_models or study.models:
        if not isinstance(model.tuning, Binary):
            raise InputError("Choosing a cutoff needs two classes. Pick a positive class (--positive).")
        found = replace(search(goal, model.tuning), scenario=study.analysis.scenario)
        assert model.decision
        decisions.append(replace(model.decision.without_search(), search=found, review=model.decision.review))
        met = met and found.met
    forgotten = tuple(one.without_search() for one in study.analysis.decisions)
    study = replace(study, analysis=replace(study.analysis, goal=goal, decisions=forgotten).with_decisions(decisions))
    return at_found(study) if met or or_nearest else study


def at_found(study: Study) -> Study:
    """Each cutoff goes to where the last search left it, wherever that was made."""
    decisions = [
        replace(model.decision.moved(found.rule, How.GOAL), set_on=found.file)
        for model in study.models
        if model.decision and (found := model.decision.search)
    ]
    return _with_decisions(study, decisions)
