"""Takes the steps in order, guessing each one unless a layout says what it is."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from core.problems import Question
from core.reading.column import Column
from core.reading.keys import key_names
from core.reading.table import Table
from core.roles.features import doubt_about
from core.roles.names import name_of
from core.roles.profile import Profiles
from core.roles.readings import Proposer
from core.roles.resolve import resolve, with_every_model
from core.roles.roles import NO_COLUMN, Pairs, RolePicks, Roles, Task
from core.roles.targets import targets_among
from core.shapes import crosstab, events, label_sets, model_files, vectors
from core.shapes.finding_long import Hints, find_long, find_pooled
from core.shapes.layout import Layout, Long, Parts, Shaped, Stacked
from core.shapes.long import Unpaired, main_output, widened
from core.shapes.rebuilding import find_rebuilt, with_outcome_rebuilt
from core.shapes.unlogging import with_logarithms_undone

_FEW_TARGETS = 4


@dataclass(frozen=True)
class Inputs:
    file: Table
    more_predictions: Sequence[Table]
    outcomes: Table | None
    outcome: Column | None
    unmatched: str | None
    blank_sets: str | None
    logarithms: Pairs


def _with_vectors(table: Table, picks: RolePicks) -> Shaped:
    return vectors.with_vectors_split(Shaped(table), vectors.find_vectors(table, picks))


def _following(picks: RolePicks, shaped: Shaped) -> RolePicks:
    return replace(picks, predictions=shaped.now_called(picks.predictions))


def _with_long_guessed(shaped: Shaped, hints: Hints) -> Shaped:
    key = hints.key and key_names(shaped.table, hints.key)[0]
    found = find_long(shaped.table, replace(hints, key=key, picks=_following(hints.picks, shaped)))
    if isinstance(found, Question):
        return shaped.asking(found)
    if isinstance(found, Long):
        try:
            shaped = widened(shaped, replace(found, main=main_output(shaped.table, found.outputs)))
        except Unpaired:
            if hints.model_column:
                raise
            # The rows that it was tried on could be paired, but not all of the others can.
            found = Stacked(found.column, apart=True)
        else:
            found = find_pooled(shaped.table, replace(hints, key=key, picks=_following(hints.picks, shaped)))
    return replace(shaped, layout=replace(shaped.layout, stacked=found))


def _with_files(shaped: Shaped, inputs: Inputs, hints: Hints, held: Layout | None) -> Shaped:
    others = [_with_vectors(table, hints.picks).table for table in inputs.more_predictions]
    tables = [shaped.table, *others]
    if held and held.files and (not others or len(tables) == len(held.files)):
        return model_files.with_files(shaped, others, held.files[: len(tables)], hints.key or held.file_key)
    if not others:
        return shaped
    key = hints.key or model_files.find_key(tables)
    if isinstance(key, Question):
        return shaped.asking(key)
    picks = replace(hints.picks, actual=NO_COLUMN) if inputs.outcomes else _following(hints.picks, shaped)
    return model_files.with_files(shaped, others, model_files.find_files(tables, key, picks), key)


def shaped_from(inputs: Inputs, hints: Hints, held: Layout | None) -> Shaped:
    may_be_counts = (held is None or held.crosstab) and not (inputs.outcomes or inputs.more_predictions)
    if may_be_counts and (counts := crosstab.unfolded(inputs.file, hints.picks)):
        return counts
    if held:
        shaped = vectors.with_vectors_split(Shaped(inputs.file, replace(held, crosstab=False)), held.vectors)
        shaped = widened(shaped, held.long) if held.long else shaped
    else:
        shaped = _with_long_guessed(_with_vectors(inputs.file, hints.picks), hints)
    if not shaped.questions:
        shaped = _with_files(shaped, inputs, hints, held)
    if shaped.questions:
        return shaped
    if inputs.outcomes:
        assert hints.key
        shaped = events.with_outcomes(shaped, inputs.outcomes, hints.key, inputs.outcome, inputs.unmatched)
    elif rebuilt := held.rebuilt if held else find_rebuilt(shaped.table, _following(hints.picks, shaped)):
        shaped = with_outcome_rebuilt(replace(shaped, layout=replace(shaped.layout, rebuilt=rebuilt)), rebuilt)
    shaped = with_logarithms_undone(shaped, inputs.logarithms)
    sets = held.label_sets if held else label_sets.find_label_sets(shaped.table, _following(hints.picks, shaped))
    if sets and not (held or inputs.blank_sets) and (question := label_sets.question_on_blanks(shaped.table, sets)):
        return shaped.asking(question)
    return label_sets.with_labels_spread(shaped, sets, inputs.blank_sets) if sets else shaped


def picks_after(shaped: Shaped, picks: RolePicks) -> RolePicks:
    """What was said about a column of the file holds for those that took its place."""
    picks = replace(
        picks,
        predictions=shaped.now_called(picks.predictions),
        scales=tuple((new, scale) for old, scale in picks.scales for new in shaped.now_called([old])),
        directions=tuple((new, lower) for old, lower in picks.directions for new in shaped.now_called([old])),
    )
    sets = shaped.layout.label_sets
    if not sets or picks.task is Task.MULTICLASS:
        return picks
    whole = {shaped.table.find(name) for name in (sets.actual, *sets.predictions)} - {None}
    return replace(
        picks,
        actual=None if picks.actual and shaped.table.find(picks.actual) in whole else picks.actual,
        predictions=tuple(name for name in picks.predictions if shaped.table.find(name) not in whole),
    )


def _for_one_target(table: Table, own: Parts, actual: str, also: Sequence[str] = ()) -> Table:
    """Which columns go together is known, so the guesser need not see those of the other targets."""
    others = {name for outcome, columns in own.items() for name in (outcome, *columns)} - {actual, *own[actual], *also}
    return replace(table, columns=tuple(one for one in table.columns if one.name not in others), joined=())


def tables_by_target(table: Table, layout: Layout, targets: Sequence[str]) -> dict[str, Table]:
    """What to guess each target's roles from. On the whole table, that would take minutes for a hundred labels."""
    own: Parts = {}
    if len(targets) > _FEW_TARGETS and not layout.label_sets:
        readings = targets_among(Proposer(Profiles.of(table), (), ()).readings)
        own = {one.outcome.text: tuple(column.text for column in one.columns) for one in readings}
    return {name: _for_one_target(table, own, name) if name in own else table for name in targets}


def _label_roles(table: Table, picks: RolePicks, own: dict[str, tuple[str, ...]]) -> Roles:
    owners = (outcome for outcome, columns in own.items() if set(columns) & set(picks.predictions))
    actual = table[picks.actual].name if picks.actual else next(owners, next(iter(own)))
    picks = replace(picks, actual=actual, predictions=picks.predictions or own[actual])
    picks = replace(picks, task=picks.task or Task.BINARY, positive=picks.positive or "1")
    return replace(resolve(_for_one_target(table, own, actual, picks.predictions), picks), targets=tuple(own))


def _known_outcome(table: Table, layout: Layout, notes: list[str]) -> str | None:
    """The one that was guessed for the layout. A feature would have done as well there, unless it has its own file."""
    known = [layout.long and layout.long.actual, *(file.actual for file in layout.files)]
    actual = next((name for name in known if name and table.find(name)), None)
    if actual and not name_of(actual).outcome and all(file.outputs for file in layout.files):
        profiles = Profiles.of(table)
        if doubt := doubt_about(Proposer(profiles, (), ()).reading_of(profiles[actual]), notes):
            raise doubt
    return actual


def roles_for(table: Table, layout: Layout, picks: RolePicks, every_model: bool = False) -> Roles:
    """As `resolve` or `with_every_model`, with what the layout knows about the columns."""
    picks = crosstab.picks_for_crosstab(table, picks) if layout.crosstab else picks
    own = label_sets.columns_by_outcome(layout.label_sets) if layout.label_sets else {}
    picked = table.find(picks.actual or "")
    if own and table.find(next(iter(own))) and (picks.actual is None or (picked and picked.name in own)):
        return _label_roles(table, picks, own)
    notes: list[str] = []
    if picks.actual is None and not (table.joined or picks.predictions):
        picks = replace(picks, actual=_known_outcome(table, layout, notes))
    # The models of other files were asked for, so none is set aside for having fewer rows.
    roles = with_every_model(table, picks) if every_model or layout.files else resolve(table, picks)
    return replace(roles, notes=(*notes, *roles.notes))
