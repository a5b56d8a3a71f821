"""What was assumed and what was left out."""

from dataclasses import replace

from core.analysis.referring import reference_of
from core.analysis.siblings import has_targets
from core.analysis.study import Study
from core.analysis.suspects import suspects
from core.decisions.decision import How
from core.evaluation.cutoff_text import shown_cutoff
from core.evaluation.scope import filter_text, is_negated
from core.reading.options import DELIMITERS
from core.reading.table import Table
from core.results.amounts.pooling import pooling_notes
from core.results.belonging import belonging_notes
from core.results.calibration import recalibration_notes
from core.results.fits import fit_notes
from core.results.left_out import selective_outcome_notes, unpredicted_notes
from core.results.note import Note, Remedy
from core.results.presenting import presenter
from core.results.rules.cautions import first_cutoff_notes
from core.results.rules.goals import check_text, goal_check
from core.results.rules.money import losing_notes, valuation_notes
from core.results.rules.zones import floor_notes
from core.shell import shell_line
from core.wording import Advice, listed, quoted, without_flags


def goal_notes(study: Study) -> list[Note]:
    """These follow the cutoff."""
    notes = []
    for model in study.scored_models:
        if check := goal_check(study, model):
            broken = bool(check.broken)
            notes.append(Note(check_text(check, study, model), Remedy.SEARCH, urgent=broken, shown=True))
        elif model.follows_goal and (found := study.search_here(model)) and found.why_not:
            notes.append(Note(found.why_not, urgent=True))
        notes += floor_notes(study, model) + losing_notes(study, model)
        if (
            study.analysis.carried_from
            and not model.capacity
            and model.decision
            and (model.decision.how, model.decision.set_on) == (How.START, None)
        ):
            start = shown_cutoff(model.cutoff, model.binary)
            notes.append(Note(f"No saved cutoff suits {quoted(model.name)}, so it starts at {start}.", urgent=True))
    return notes + first_cutoff_notes(study)


def _table_notes(table: Table) -> list[Note]:
    doubts = [Note(text, Remedy.READING, urgent=True) for text in table.doubts]
    return doubts + [Note(text, Remedy.READING) for text in table.notes]


def _suspect_notes(study: Study) -> list[Note]:
    return [
        Note(
            f"{one} The figures take it as a real value. {Advice.MISSING} ({shell_line([f'--missing={one.value}'])}).",
            Remedy.READING,
            urgent=one.value not in study.analysis.not_missing,
        )
        for one in suspects(study.analysis, study.roles, study.table)
    ]


def _stacked_notes(study: Study) -> list[Note]:
    stacked, table = study.source.layout.stacked, study.table
    if not (stacked and (column := table.find(stacked.column))):
        return []
    name, shown = (
        quoted(column.name),
        [value for on, value in study.analysis.scenario.where if table.find(on) is column and not is_negated(value)],
    )
    if len(shown) == 1:
        text = f"The models in {name} can't be paired case by case, so these figures are for {quoted(shown[0])} alone."
        return [Note(text, Remedy.RUNS, urgent=True)] * stacked.apart
    text = f"The overall figures pool the {len(shown or column.labels.names)} values of {name}."
    if table.find(study.analysis.segment or "") is column:
        return [Note(f"{text} The segments show each on its own.", shown=True)]
    return [Note(f"{text} {Advice.ONE_RUN} (--where).", urgent=stacked.apart, shown=True)]


def _time_notes(study: Study) -> list[Note]:
    looks = study.analysis.looks
    if (looks.period or looks.time_metric) and not study.time_column:
        return [Note(f"No column gives the rows' time, so nothing is followed over time. {Advice.TIME} (--time).")]
    return []


def _reference_notes(study: Study) -> list[Note]:
    if not (reference := reference_of(study)):
        return []
    if reference.obstacle:
        return [Note(reference.obstacle, Remedy.REFERENCE, urgent=True)]
    return [Note(f"The reference is {reference.name}.", routine=True), *map(Note, reference.notes)]


def standing_notes(study: Study) -> list[Note]:
    """Those that no move of a cutoff changes."""
    notes = _table_notes(study.table) + unpredicted_notes(study) + selective_outcome_notes(study)
    notes += _suspect_notes(study)
    notes += [Note(text, Remedy.ROLES) for text in (*study.source.shaped.notes, *study.roles.notes)]
    notes += _stacked_notes(study)
    if has_targets(study):
        text = f"This table has {len(study.analysis.targets)} targets, and they open one at a time."
        notes.append(Note(text, Remedy.TARGETS, shown=True))
    notes += pooling_notes(study) + belonging_notes(study) + _time_notes(study) + _reference_notes(study)
    notes += map(Note, (*study.prepared.notes, *study.dropped))
    for model in study.models:
        notes += [
            *(fit_notes(model.fit, study.table, study.roles.cluster) if model.fit else ()),
            *presenter(study).notes(model),
        ]
    notes += [note for made in study.recalibrated for note in recalibration_notes(made, study.table.path.name)]
    notes += valuation_notes(study)
    if origin := study.analysis.carried_from:
        text = f"This analysis comes from {(study.model.decision and study.model.decision.set_on) or origin}."
        if origin == study.table.path.name:
            text = "The data has changed since this analysis was made."
        text += " Its rule is applied as it was."
        notes.append(Note(text, Remedy.OTHER_DATA, shown=not any(note.shown for note in (*notes, *goal_notes(study)))))
    return list(dict.fromkeys(notes))


def notes_of(study: Study) -> list[Note]:
    return [*goal_notes(study), *standing_notes(study)]


def how_it_was_read(table: Table) -> str:
    settings, parts = table.settings, []
    if settings.delimiter:
        parts += [f"{settings.encoding} text", f"{DELIMITERS.get(settings.delimiter, settings.delimiter)}-separated"]
        parts.append(f"header on line {settings.header_row}" if settings.header_row else "no header")
    else:
        # One sheet among several has a note of its own.
        parts.append(f"sheet {quoted(settings.sheet)}" if settings.sheet and len(table.sheets) < 2 else table.kind)
    if settings.decimal == "," or any(vars(column).get("mark") == "," for column in table.columns):
        parts.append("decimal commas")
    if settings.missing:
        parts.append(f"with {listed(settings.missing)} as missing")
    return f"Read as {', '.join(parts)}."


def reading_notes(table: Table) -> list[Note]:
    notes = [replace(note, text=without_flags(note.text)) for note in _table_notes(table)]
    return [Note(how_it_was_read(table), Remedy.READING, routine=True), *notes]


def assumptions(study: Study) -> list[Note]:
    """The reading and the roles in plain words, and then the standing notes."""
    roles = study.roles
    texts = [f"{quoted(roles.actual)} says what really happened."] if roles.actual else []
    texts += presenter(study).assumptions(study)
    if roles.weight:
        meaning = "how many rows each row stands for" if roles.weights_are_counts else "each row's sampling weight"
        texts.append(f"{quoted(roles.weight)} is {meaning}.")
    scenario = study.analysis.scenario
    narrowing = [Note(f"Only rows where {filter_text(pair)}.", routine=True) for pair in scenario.where]
    if scenario.tune_on:
        narrowing.append(Note(f"Rows where {filter_text(scenario.tune_on)} are set aside for finding a cutoff."))
    notes = [replace(note, text=without_flags(note.text)) for note in standing_notes(study)]
    reading = reading_notes(study.table)[0]
    return [reading, *(Note(text, Remedy.ROLES, routine=True) for text in texts), *narrowing, *notes]
