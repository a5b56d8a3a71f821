"""Says how the rows were taken to belong together."""

import numpy as np

from core.analysis.study import Study
from core.arrays import Mask
from core.inference.sampling import FEWEST_GROUPS, sampling_of
from core.inference.streaks import FEWEST_PERIODS
from core.results.note import Note, Remedy
from core.roles.clusters import FEWEST_GUESSED, clusters_of, names_strata, subject_of
from core.shell import spelled_flag
from core.wording import counted, quoted

_PLURALS = {"person": "people", "child": "children", "family": "families"}


def so_many(count: int, column: str) -> str:
    """Such as: 150 patients"""
    noun = subject_of(column) or "cluster"
    return f"{count:,} {noun if count == 1 else _PLURALS.get(noun, noun + 's')}"


def from_clusters(study: Study, rows: Mask) -> str:
    """Such as " from 150 patients", to follow the number of these rows. Empty if no rows belong together."""
    if not (name := study.roles.cluster):
        return ""
    return f" from {so_many(int(np.count_nonzero(np.bincount(clusters_of(study.table[name]).codes[rows]))), name)}"


def _cluster_note(study: Study, name: str) -> Note:
    evaluation, clusters = study.evaluation, clusters_of(study.table[name])
    sizes = np.bincount(clusters.codes[evaluation.judged])
    count, blank = int(np.count_nonzero(sizes)), int(sizes[clusters.named :].sum())
    text = f"{counted(evaluation.size)} from {so_many(count, name)}, by {quoted(name)}."
    if count < FEWEST_GROUPS and count < evaluation.size:
        return Note(f"{text} Intervals and tests need at least {FEWEST_GROUPS} (--cluster).", Remedy.ROLES, urgent=True)
    text += " Intervals and tests allow for that." * (count < evaluation.size)
    text += f" {counted(blank)} with no ID {'counts' if blank == 1 else 'count'} as one each." * bool(blank)
    return Note(text, Remedy.ROLES)


def _offer(study: Study, name: str) -> Note:
    is_stratum, count = names_strata(name), study.table[name].variety
    why = "" if is_stratum else f", with only {count} different values" if count < FEWEST_GUESSED else ""
    text = (
        f"{quoted(name)} repeats{why}. Intervals treat every row as independent, and are too narrow if "
        f"{'these are a sample of such groups' if is_stratum else 'rows that share it are alike'} "
        f"({spelled_flag('--cluster', name)})."
    )
    return Note(text, Remedy.CLUSTER, shown=not is_stratum, column=name)


def _time_notes(study: Study, name: str) -> list[Note]:
    groupings = sampling_of(*(model.evaluation for model in study.models)).groupings
    if blocks := next((one for one in groupings if one.is_time), None):
        text = (
            f"Errors run in streaks along {quoted(name)}, so intervals and tests rest on {blocks.count} blocks of time."
        )
        return [Note(text, Remedy.ROLES)]
    if not study.analysis.picks.time or study.analysis.carried_from:
        return []
    periods = np.count_nonzero(np.bincount(np.asarray(study.evaluation.time)[study.evaluation.judged]))
    found = "No streaks of errors show" if periods >= FEWEST_PERIODS else "There are too few dates to look for streaks"
    return [Note(f"{found} along {quoted(name)}, so it changes no interval.")]


def belonging_notes(study: Study) -> list[Note]:
    roles, notes = study.roles, []
    if not study.has_outcomes:
        return []
    if roles.cluster:
        notes.append(_cluster_note(study, roles.cluster))
    elif roles.cluster_offered:
        notes.append(_offer(study, roles.cluster_offered))
    return notes + (_time_notes(study, roles.time) if roles.time else [])
