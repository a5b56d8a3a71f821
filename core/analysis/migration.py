"""Brings a version 1 analysis up to date, by carrying it out once more on the data that it was saved with."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from core.analysis import deciding
from core.analysis.analysis import Analysis, Looks
from core.analysis.saved import Saved
from core.analysis.source import load
from core.analysis.study import Study, study_of
from core.analysis.version_1 import Version1
from core.decisions.decision import Decision
from core.evaluation.rule import Cutoff
from core.problems import InputError
from core.reading.files import checksum_as_read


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
    )


def _originals(saved: Saved, vouched: Sequence[Path | None], nearby: Sequence[Path]) -> list[Path]:
    found = []
    for place, path in enumerate(saved.analysis.inputs):
        named = vouched[place] if place < len(vouched) else None
        if not (original := named or next((one for one in (path, *nearby) if saved.recognises(place, one)), None)):
            raise OriginalNeeded(place, path)
        found.append(original)
    return found


def migrated(old: Version1, vouched: Sequence[Path | None] = (), nearby: Sequence[Path] = ()) -> tuple[Saved, Study]:
    """`vouched` are the inputs that the user says to consult. Any of `nearby` will do too, if its checksum is right."""
    analysis = _analysis_of(old)
    file, *others = _originals(Saved(analysis, old.checksums), vouched, nearby)
    analysis = replace(analysis, file=file, outcomes=next(iter(others), None))
    study = study_of(analysis, source := load(analysis))
    # Every model with scores had its cutoff saved, so one without is a guess that only this version makes.
    known = [model for model in study.models if not model.decision or analysis.decision_of(model.name)]
    if 0 < len(known) < len(study.models) and analysis.decisions:
        columns = tuple(name for model in known for name in model.columns.listed)
        study = study_of(analysis.with_picks(predictions=columns), source)
    if goal := old.analysis.goal:
        found = deciding.searched(study, goal, or_nearest=True)
        as_saved = {model.name: model.cutoff for model in study.scored_models}
        study = found if old.analysis.follows_goal else deciding.moved(found, as_saved)
    return Saved(study.analysis, tuple(map(checksum_as_read, source.inputs))), study
