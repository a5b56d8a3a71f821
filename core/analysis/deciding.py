"""The only ways in which a cutoff moves: by hand, by Match, and by a search for a goal."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from core.analysis.study import Study
from core.decisions.decision import How, Match
from core.decisions.goal import Goal
from core.decisions.search import matching_cutoff, search
from core.evaluation.binary import Binary
from core.evaluation.cutoff_text import parse_cutoff
from core.evaluation.rule import Cutoff
from core.problems import InputError


def moved(study: Study, cutoffs: Mapping[str, float]) -> Study:
    """Passes over a cutoff whose model or scale has gone since it was set."""
    decisions = [
        model.decision.moved(Cutoff(cutoff), How.HAND)
        for model in study.models
        if model.decision and (cutoff := cutoffs.get(model.name)) is not None
        if not (model.columns.scale.is_probability and (cutoff < 0 or cutoff > 1))
    ]
    return replace(study, analysis=study.analysis.with_decisions(decisions))


def typed(study: Study, texts: Sequence[str]) -> Study:
    """One cutoff for all the models, or one for each."""
    if study.binary is None:
        hint = " Pick one class against the rest with --positive." if study.roles.classes else ""
        raise InputError(f"--cutoff needs two classes, and this is {study.roles.task.value}.{hint}")
    models = study.models if len(texts) == len(study.models) else study.scored_models or study.models
    if len(texts) not in (1, len(models)):
        raise InputError(
            f"Give --cutoff once, or once for each of the {len(models)} models."
            if len(models) > 1
            else "Give --cutoff once."
        )
    texts = list(texts) * len(models) if len(texts) == 1 else texts
    return moved(study, {one.name: parse_cutoff(text, one.binary) for one, text in zip(models, texts, strict=True)})


def matched(study: Study, on_recall: bool) -> Study:
    """The other models get the recall, or the number flagged, of the one in focus."""
    anchor = study.model
    if not any(model is not anchor for model in study.scored_models):
        raise InputError("Matching moves the cutoffs of the models that are not in focus, and none of those has one.")
    if on_recall and not anchor.counts.positives:
        raise InputError("Recall can't be matched, as no row is actually positive. Match the rows flagged instead.")
    match = Match(anchor.name, anchor.cutoff_rule, on_recall, anchor.evaluation.size)
    decisions = [
        model.decision.moved(Cutoff(matching_cutoff(model.binary, anchor.counts, on_recall)), How.MATCH, match)
        for model in study.models
        if model.decision and model is not anchor
    ]
    return replace(study, analysis=study.analysis.with_decisions(decisions))


def searched(study: Study, goal: Goal, or_nearest: bool) -> Study:
    """If some model can't meet the goal, the cutoffs move only with `or_nearest`."""
    decisions, met = [], True
    for model in study.scored_models or study.models:
        if not isinstance(model.tuning, Binary):
            raise InputError("Choosing a cutoff needs two classes. Pick a positive class (--positive).")
        found = replace(search(goal, model.tuning), scenario=study.analysis.scenario)
        assert model.decision
        decisions.append(replace(model.decision.without_search(), search=found))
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
    return replace(study, analysis=study.analysis.with_decisions(decisions))
