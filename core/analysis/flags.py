"""Carries out flags, by the same edits that the window makes."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from core.analysis import choices, deciding, edits, fitting, forms
from core.analysis.analysis import Analysis
from core.analysis.forms import Count, Given, Word
from core.analysis.mismatches import ScaleChanged, lacks_outcome
from core.analysis.referring import reference_of
from core.analysis.source import Source, load
from core.analysis.study import Study
from core.analysis.studying import study_of
from core.decisions.goal import Condition, Goal
from core.derived.fit import Recipe
from core.evaluation.groups import groups_of
from core.evaluation.scope import matching
from core.metrics.catalog import metric_named
from core.problems import InputError
from core.reading.numbers import looks_numeric, typed_number
from core.reading.table import Table
from core.shapes.layout import Layout
from core.wording import listed, quoted
from core.words import key_for

# Each flag's name without its dashes, and what was typed after it each time. A switch has an empty text.
Flags = Mapping[str, Sequence[str]]
CUTOFF_FLAGS = ("cutoff", "maximize", "match", "review-from", "review-until")
# What a fit takes besides its recipe, the way to read the file, and the style.
FIT_CHOICES = (choices.CLUSTER, choices.TIME, choices.TOP, choices.PER)
# The same cutoff is best for both.
_AIMS = {"youden": "balanced_accuracy"}


def _last(flags: Flags, name: str) -> str | None:
    return flags[name][-1] if name in flags else None


def _confidence(flags: Flags) -> float | None:
    return typed_number(text) if (text := _last(flags, "confidence")) else None


def _sets_a_cutoff(flags: Flags) -> str | None:
    return next((name for name in CUTOFF_FLAGS if _last(flags, name)), None)


def goal_in(flags: Flags) -> Goal | None:
    """Also refuses flags that ask for two rules at once."""
    maximize, reviews = _last(flags, "maximize"), _last(flags, "review-until")
    if _last(flags, "top") and (other := _sets_a_cutoff(flags)):
        raise InputError(f"--top takes the place of a cutoff, so it can't go with --{other}. Give one of them.")
    if reviews and _last(flags, "review-from"):
        raise InputError("--review-from and --review-until both set the review zone. Give one of them.")
    if maximize is None:
        if "require" in flags or (_last(flags, "confidence") and not reviews):
            raise InputError("--require and --confidence need --maximize, to say what to make the best of.")
        return None
    if "cutoff" in flags:
        raise InputError("--cutoff and --maximize both set the cutoff. Give one of them.")
    conditions = tuple(map(Condition.parse, flags.get("require", ())))
    is_for_review = reviews and not any(condition.can_be_promised for condition in conditions)
    return Goal(
        _AIMS.get(key_for(maximize), key_for(maximize)), conditions, None if is_for_review else _confidence(flags)
    )


def _with_choices(analysis: Analysis, flags: Flags, table: Table | None) -> Analysis:
    """Without a table, those choices that it takes to read one. With it, the rest."""
    for choice in choices.CHOICES:
        if choice.flag in flags and choice.group.needs_table == (table is not None):
            given = Given(f"--{choice.flag}", flags[choice.flag], choice.value(analysis), table)
            analysis = choice.set(analysis, choice.form.parse(given))
    return analysis


def _foreseen(analysis: Analysis, flags: Flags) -> Analysis:
    """What the flags say about columns bears on the table's shape, and so is needed before there is a table."""
    for choice in choices.CHOICES:
        if choice.flag in flags and choice.group.needs_table and not isinstance(choice.form, forms.Marked):
            given = Given(f"--{choice.flag}", flags[choice.flag], choice.value(analysis), None)
            with suppress(InputError):  # With the table, it may be understood.
                analysis = choice.set(analysis, choice.form.parse(given))
    return analysis


def _gives_a_new_cutoff(flags: Flags, old_range: tuple[float, float]) -> bool:
    """One that would also do for the old scale may be a script's standing flag, and settles nothing."""
    cutoffs = [typed_number(text) for text in flags.get("cutoff", ()) if looks_numeric(text)]
    return "maximize" in flags or any(not old_range[0] <= cutoff <= old_range[1] for cutoff in cutoffs)


def _study(analysis: Analysis, source: Source, flags: Flags, earlier: Study | None) -> Study:
    def carried_out() -> Study:
        # A stand-in or a scale may have changed what a saved fit reads.
        is_stale = analysis.carried_from and analysis.fits != tuple(fit.recipe for fit in source.fits)
        return study_of(analysis, load(analysis, source) if is_stale else source, earlier)

    for _ in analysis.decisions:
        try:
            return carried_out()
        except ScaleChanged as change:
            if not _gives_a_new_cutoff(flags, change.old_range):
                raise
            analysis = change.afresh(analysis)
    return carried_out()


def _check_used(study: Study, flags: Flags) -> None:
    """What a saved analysis may do without is still an error as a flag."""
    asked = {choices.SEGMENT: study.analysis.segment, choices.TUNE_ON: study.analysis.scenario.tune_on}
    if any(_last(flags, choice.flag) and not value for choice, value in asked.items()):
        raise InputError(" ".join(study.dropped))
    if _last(flags, choices.EDGES.flag) and not study.segments:
        raise InputError("--edges needs --segment, to say which column to cut into bands.")
    for extra in filter(None, flags.get(choices.SEGMENT_ALSO.flag, ())):
        metric_named(extra, study.roles.task)
    if _last(flags, choices.PER.flag) and not study.analysis.top:
        raise InputError("--per needs --top, to say how many rows to flag in each period.")
    if _last(flags, choices.TOP.flag):
        deciding.check_scores(study, "--top")
    is_referred = any(_last(flags, choice.flag) for choice in (choices.REFERENCE, choices.REFERENCE_ROWS))
    if is_referred and (reference := reference_of(study)) and reference.obstacle:
        raise InputError(reference.obstacle)
    names = [model.name for model in study.models]
    if (focus := _last(flags, choices.FOCUS.flag)) and focus not in names:
        raise InputError(f"There is no model {quoted(focus)} to focus on. The models are {listed(names)}.")
    for choice in (choices.SEGMENT_METRIC, choices.TIME_METRIC):
        if key := _last(flags, choice.flag):
            metric_named(key, study.roles.task)
    if name := _last(flags, choices.DRIFT_COLUMN.flag):
        study.table[name]
    if name := _last(flags, choices.COLOUR_BY.flag):
        groups_of(study.table[name].sample)
    if _last(flags, choices.SERIES.flag):
        matching(study.table, study.analysis.looks.series)


def _decided(study: Study, flags: Flags) -> Study:
    if goal := goal_in(flags):
        study = deciding.searched(study, goal, or_nearest=True)
    elif "cutoff" in flags:
        study = deciding.typed(study, flags["cutoff"])
    if figure := _last(flags, "match"):
        study = deciding.matched(
            study, Word(None, words={"recall": True, "flagged": False}).read(key_for(figure), "--match")
        )
    if floor := _last(flags, "review-until"):
        return deciding.reviewed_until(study, Condition.parse(floor), _confidence(flags))
    if "review-from" in flags:
        return deciding.reviewed_from(study, [text for text in flags["review-from"] if text])
    return study


def evaluated(
    start: Analysis,
    flags: Flags,
    earlier: Study | None = None,
    load: Callable[[Analysis, Source | None], Source] = load,
) -> Study:
    if _last(flags, "weight") and _last(flags, "count"):
        raise InputError("Rows can have a weight or a count, but not both.")
    start = choices.TOP.set(start, None) if _sets_a_cutoff(flags) else start
    analysis = _with_choices(fitting.refitted(start) if "refit" in flags else start, flags, None)
    source = load(_foreseen(analysis, flags), earlier.source if earlier else None)
    if source.shaped.questions:
        raise source.shaped.questions[0]
    by_column = (choices.PREDICTIONS.flag, choices.DIRECTIONS.flag, "higher-is-positive-for")
    flags = {flag: source.shaped.now_called(texts) if flag in by_column else texts for flag, texts in flags.items()}
    analysis, is_done = edits.with_stand_ins(analysis, flags.get(choices.PREDICTIONS.flag, ()), source.table)
    flags = {flag: texts for flag, texts in flags.items() if not (is_done and flag == choices.PREDICTIONS.flag)}
    analysis = replace(analysis, awaits_outcome=lacks_outcome(analysis, source.table))
    with source.table.explaining_faults():
        study = _study(_with_choices(analysis, flags, source.table), source, flags, earlier)
    _check_used(study, flags)
    return _decided(study, flags)


def fitted(start: Analysis, flags: Flags, earlier: Study | None = None) -> Study:
    actual, terms = _last(flags, "actual"), tuple(flags.get("term", ()))
    if not (actual and terms):
        raise InputError("A fit needs the outcome (--actual COL) and at least one predictor (--term T).")
    size, seed = _last(flags, "test-size"), _last(flags, "seed")
    recipe = Recipe(
        actual,
        terms,
        typed_number(size) if size else Recipe.test_size,
        Count(None).read(seed, "--seed") if seed else Recipe.seed,
        _last(flags, "positive"),
    )
    start = replace(start, layout=Layout())  # Its terms name the columns as the file has them.
    analysis = _with_choices(start, flags, None)
    source = load(analysis, earlier.source if earlier else None)
    own = {one.flag: flags[one.flag] for one in FIT_CHOICES if one.flag in flags}
    analysis, source = fitting.with_fit(_with_choices(analysis, own, source.table), recipe, source)
    study = study_of(analysis, source, earlier)
    _check_used(study, flags)
    return _decided(study, flags)
