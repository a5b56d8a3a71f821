"""Brings a version 1 analysis up to date, by carrying it out once more on the data that it was saved with."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from core.analysis import deciding
from core.analysis.analysis import Analysis, Looks
from core.analysis.saved import Saved
from core.analysis.source import Source, load
from core.analysis.study import Study
from core.analysis.studying import study_of
from core.analysis.suspects import logged_in, suspects
from core.analysis.version_1 import Version1
from core.decisions.decision import Decision
from core.evaluation.rule import Cutoff
from core.problems import InputError, Question, Topic
from core.reading.files import checksum_as_read
from core.reading.table import Table
from core.roles.class_names import customary_positive
from core.roles.logarithms import Logarithm
from core.roles.resolve import resolve, with_every_model
from core.roles.roles import NO_COLUMN, ModelColumns, RolePicks, Roles
from core.shapes.layout import Layout


class OriginalNeeded(InputError):
    """The input at `place` among the analysis's inputs is gone from `path`, or has changed."""

    def __init__(self, place: int, path: Path) -> None:
        exists = path.exists()
        super().__init__(
            "This analysis was saved by Sugarcube 1.0, which did not write down the whole rule. It takes the data that "
            f"it was saved with to work that out, and {path.name} "
            + ("has changed since. " if exists else "is no longer where it was. ")
            + f"Say where the original is{', or take this file as it now is' * exists} (--saved-with FILE)."
        )
        self.place, self.path = place, path


def _analysis_of(old: Version1) -> Analysis:
    picked = old.analysis
    return Analysis(
        picked.file,
        picked.reading,
        picked.outcomes,
        picked.key,
        picked.fits,
        picked.roles,
        scenario=picked.conditions,
        decisions=tuple(Decision(model, Cutoff(cutoff)) for model, cutoff in picked.cutoffs),
        segment=picked.segment,
        segment_by=picked.segment_by,
        looks=Looks(picked.focus, picked.segment_metric),
        layout=Layout(),
    )


def _originals(saved: Saved, vouched: Sequence[Path | None], nearby: Sequence[Path]) -> list[Path]:
    found = []
    for place, path in enumerate(saved.analysis.inputs):
        named = vouched[place] if place < len(vouched) else None
        if not (original := named or next((one for one in (path, *nearby) if saved.recognises(place, one)), None)):
            raise OriginalNeeded(place, path)
        found.append(original)
    return found


def _higher(picks: RolePicks) -> RolePicks:
    return replace(picks, lower_is_positive=bool(picks.lower_is_positive))


def _first_reading(picks: RolePicks, table: Table, saved: Sequence[str]) -> tuple[RolePicks, Roles]:
    """Version 1 wrote down the outcome if there was one, and took a lone other column as the prediction unasked."""
    if not picks.actual:
        # "Positive" stood in for a class that nothing had named.
        picks = replace(picks, actual=NO_COLUMN, positive=None if picks.positive == "Positive" else picks.positive)
    if picks.predictions and picks.score_is_for is None and len(picks.predictions) <= len(saved):
        picks = replace(picks, score_is_for=NO_COLUMN)
    try:
        return picks, with_every_model(table, _higher(picks))
    except Question as question:
        if question.topic is not Topic.PREDICTION or picks.predictions:
            raise
        predictions = tuple(filter(table.find, saved)) or question.guesses
        return _first_reading(replace(picks, predictions=predictions), table, saved)


def _with_raw_logits(roles: Roles, saved: Sequence[str]) -> Roles:
    """A cutoff that was saved for a logit means nothing on the probability made from it."""
    models = []
    for model in roles.models:
        raw = [ModelColumns(name, score=name) for name in saved if name in model.score_columns] if model.softmax else []
        models += raw or [model]
    return replace(roles, models=tuple(models))


def _without_newer_guesses(analysis: Analysis, table: Table) -> Analysis:
    """Version 1 took no direction from the values, looked for no labels beside a named score, and knew only
    training rows that are marked in English words. It took -999, and logarithms, as they stood.
    """
    saved = [decision.model for decision in analysis.decisions]
    picks, roles = _first_reading(analysis.picks, table, saved)
    # Every model with scores had its cutoff saved, so those are the models.
    if saved and not picks.predictions and all(map(table.find, saved)):
        listed = {model.name: model.listed for model in roles.models}
        if set(saved) != {model.name for model in roles.models if model.score} or len(listed) > 1:
            predictions = tuple(column for name in saved for column in listed.get(name, (name,)))
            picks = replace(picks, predictions=predictions)
            roles = resolve(table, _higher(picks))
    customary = customary_positive(roles.classes, roles.actual or "") if len(roles.classes) == 2 else None
    unturned = {
        model.name: False
        for model in roles.models
        if model.score and (model.score_class or customary) in (None, roles.positive)
        if picks.direction_of(model.name) is None
    }
    roles = _with_raw_logits(resolve(table, replace(picks, directions=(*picks.directions, *unturned.items()))), saved)
    training = tuple(pair for pair in roles.training if pair[1].lower().startswith(("train", "trn")))
    real = tuple(dict.fromkeys(one.value for one in suspects(analysis, roles, table)))
    plain = tuple((one.column, Logarithm.NONE) for one in logged_in(roles, table))
    return replace(analysis, picks=picks, roles=replace(roles, training=training), not_missing=real, logarithms=plain)


def _with_its_header(analysis: Analysis) -> tuple[Analysis, Source]:
    """Of a header of two rows, version 1 read only one, and named its columns by that."""
    source, picks = load(analysis), analysis.picks
    named = [picks.actual, *picks.predictions, analysis.segment, *(one.model for one in analysis.decisions)]
    line = source.file.settings.header_row or 0
    if analysis.reading.header_row is not None or line < 2 or all(map(source.table.find, filter(None, named))):
        return analysis, source
    for header_row in (line, line - 1):
        other = replace(analysis, reading=replace(analysis.reading, header_row=header_row))
        with suppress(InputError):
            if all(map((found := load(other)).table.find, filter(None, named))):
                return other, found
    return analysis, source


def migrated(old: Version1, vouched: Sequence[Path | None] = (), nearby: Sequence[Path] = ()) -> tuple[Saved, Study]:
    """`vouched` are the inputs that the user says to consult. Any of `nearby` will do too, if its checksum is right."""
    analysis = _analysis_of(old)
    file, *others = _originals(Saved(analysis, old.checksums), vouched, nearby)
    analysis = replace(analysis, file=file, outcomes=next(iter(others), None))
    analysis, source = _with_its_header(analysis)
    analysis = _without_newer_guesses(analysis, source.table)
    study = study_of(analysis, load(analysis, source))
    if goal := old.analysis.goal:
        found = deciding.searched(study, goal, or_nearest=True)
        as_saved = {model.name: model.cutoff for model in study.scored_models}
        study = found if old.analysis.follows_goal else deciding.moved(found, as_saved)
    return Saved(study.analysis, tuple(map(checksum_as_read, source.inputs))), study
