"""Takes the reading that clearly wins, or asks which column is the outcome or the prediction."""

from dataclasses import dataclass, field

from core.problems import InputError, NothingToJudge, Question, Topic
from core.progress import checkpoint
from core.roles import tracking
from core.roles.features import doubt_about
from core.roles.intervals import sure_ends
from core.roles.matches import Form, Match, match
from core.roles.names import CLASSES, Says
from core.roles.points import CONVINCING, MARGIN, PLAUSIBLE, Reading
from core.roles.profile import Profile, Profiles, in_file_order
from core.roles.readings import Proposer
from core.roles.restatements import MOST_TRIED, step_between
from core.roles.roles import NO_COLUMN, RolePicks
from core.roles.selection import ENOUGH_ROWS
from core.roles.targets import first_to_open, targets_among
from core.roles.verdicts import OnlyAVerdict, verdict_in
from core.roles.vocabulary import Meaning
from core.wording import Advice, listed, quoted

WHICH_OUTCOME = "Which column says what really happened?"
WHICH_PREDICTION = "Which column holds the model's predictions?"
MOST_OPTIONS = 200
_MOST_TRIED = 800


@dataclass(frozen=True)
class Found:
    """`companions` are the file's own predicted labels, where the user named only scores.

    A `doubt` about the outcome is asked only once the table has its shape.
    """

    actual: Profile | None
    predictions: list[Profile]
    companions: list[Profile] = field(default_factory=list)
    targets: tuple[str, ...] = ()
    notes: list[str] = field(default_factory=list)
    doubt: Question | None = None

    @property
    def names(self) -> tuple[str | None, list[str]]:
        """Those of the outcome, and of every column that a model wrote."""
        return self.actual.text if self.actual else None, [one.text for one in (*self.predictions, *self.companions)]


def _clearest_spelling(same: list[Reading]) -> Reading:
    """Of codes and their names: names for several classes, and 0 and 1 for two, which say what is positive."""

    def clarity(reading: Reading) -> tuple[int, bool]:
        fitting = sum(len(model.columns) for model in reading.models if model.fits)
        return fitting, reading.outcome.is_numeric == bool(reading.outcome.two_classes)

    return max(same, key=clarity)


def _is_model_of(best: Reading, other: Reading) -> bool:
    """Beside a "truth", the "response" that goes with it is a prediction, and no rival. Nor is "naive"."""
    if other.outcome in best.columns and other.outcome.name.says_only(Meaning.METHOD):
        return not best.outcome.name.says(Meaning.METHOD)
    is_surer = best.outcome.name.outcome is Says.SURELY > other.outcome.name.outcome
    return is_surer and other.outcome in best.columns and best.outcome not in other.columns


def _could_be_reversed(reading: Reading) -> bool:
    """Tools append their columns, so a bare "label" after a lone column of the same classes may be the model's."""
    name = reading.outcome.name
    if len(reading.models) != 1 or name.outcome is not Says.LIKELY or not name.says_only(CLASSES):
        return False
    model = reading.models[0]
    is_unnamed = not (model.says or model.first.name.outcome or model.first.name.says(Meaning.METHOD))
    return model.form is Form.LABELS and is_unnamed and model.first.place < reading.outcome.place


def _winner(readings: list[Reading]) -> Reading | None:
    """None if no column seems to be an outcome."""
    if not readings or readings[0].points < PLAUSIBLE:
        return None
    best = readings[0]
    if _could_be_reversed(best):
        raise Question(Topic.ACTUAL, WHICH_OUTCOME, [best.outcome.text, best.models[0].first.text])
    same = [one for one in readings[:10] if one is best or one.outcome.is_relabelled(best.outcome)]
    same = [one for one in same if one is best or (one.outcome not in best.columns and one.points >= PLAUSIBLE)]
    rivals = [one for one in readings if one not in same and not _is_model_of(best, one)]
    if best.points >= CONVINCING and not (rivals and rivals[0].points > best.points - MARGIN):
        return _clearest_spelling(same)
    if not any(one.models for one in readings if one.points >= PLAUSIBLE):
        return None
    likely = [best, *rivals]
    raise Question(Topic.ACTUAL, WHICH_OUTCOME, [one.outcome.text for one in likely if one.points > 0])


def _ask_for_prediction(proposer: Proposer, profiles: Profiles, reading: Reading | None) -> InputError:
    def likelihood(profile: Profile) -> tuple[bool, float, bool, bool]:
        checkpoint()
        found = match(profile, reading.outcome, profile.name.prediction, 0) if reading else None
        closeness = abs(found.follows.strength) * (1 if found.tracks else 0.1) + found.is_good if found else 0
        # The outcome was made from such a column, as "Poor" is from a grade.
        is_source = bool(found and found.is_exact and not found.says and len(profile.rows) >= ENOUGH_ROWS)
        is_score = profile.is_numeric and profile.variety > 2
        return not is_source, closeness + bool(profile.name.prediction), is_score and profile.in_unit_range, is_score

    options = [
        profile
        for profile in in_file_order(proposer.free[:_MOST_TRIED] + proposer.free[-MOST_OPTIONS:])
        if (profile.is_plain or (profile.name.is_derived and profile.variety > 2))
        and not (reading and profile is reading.outcome)
        if profile.is_numeric or (profile.variety <= 50 and not profile.sample.is_all_different)
    ]
    if not options:
        table = profiles.table
        return NothingToJudge(
            f"{table.path.name} has no column of scores, predicted labels or predicted values. "
            f"Its columns are {listed(table.names)}."
        )
    options.sort(key=likelihood, reverse=True)
    names = [one.text for one in options[:MOST_OPTIONS]]
    return Question(Topic.PREDICTION, WHICH_PREDICTION, names)


def _without_outcome(proposer: Proposer, profiles: Profiles) -> list[Profile]:
    """With nothing to test against, names decide."""
    named = [one for one in proposer.named if one.is_numeric or profiles.says_prediction(one) is Says.SURELY]
    sure = [one for one in named if profiles.says_prediction(one) is Says.SURELY]
    vague = [one for one in named if one.in_unit_range or (not sure and one.name.prediction is Says.LIKELY)]
    plain = [one for one in proposer.free[:MOST_OPTIONS] if one.is_plain]
    return in_file_order(sure + vague) or (plain if len(plain) == 1 and plain[0].is_numeric else [])


def _is_own_label(reading: Reading) -> bool:
    """Whether a bare "label" is a model's answer, with its confidence beside it and no outcome anywhere."""
    outcome, model = reading.outcome, reading.models[0]
    if len(reading.models) > 1 or model.form is not Form.SCORE or model.is_specific or len(outcome.rows) < 30:
        return False
    is_bare = outcome.name.says_only(Meaning.LABEL) and not model.first.name.says(Meaning.PREDICTED)
    if not (is_bare and outcome.two_classes and tracking.is_confidence_in(model.first, outcome, 2)):
        return False
    return all(outcome.is_class(label)[model.first.values > 0.95].any() for label in outcome.two_classes)


def _labels_of(models: list[Match]) -> list[Profile]:
    return [model.first for model in models if model.form in (Form.LABELS, Form.OTHER_LABELS)]


def _outcome_of_raw_table(guesser: Proposer) -> Reading | None:
    """Where nothing is a model: the one column of two classes that is named as an outcome, or that markers track."""
    if guesser.named or any(one.models for one in guesser.readings if one.points >= PLAUSIBLE):
        return None
    classes = [one for one in guesser.readings if one.outcome.two_classes]
    likely = [one for one in guesser.readings if one.outcome.name.outcome >= Says.LIKELY] or [
        one
        for one in classes
        if not one.outcome.name.says(Meaning.FEATURE)
        and any(found.form is Form.SCORE and found.tracks for found in one.matches)
    ]
    return likely[0] if len(likely) == 1 and likely[0] in classes else None


def _chosen(guesser: Proposer, targets: list[Reading], given: list[Profile], picked: Proposer) -> Reading | None:
    if owners := [target for target in targets if not given or given[0] in target.columns]:
        return first_to_open(owners)
    if not given:
        return _winner(guesser.readings)
    if not any(one.name.prediction for one in given) and (raw := _outcome_of_raw_table(guesser)):
        # A feature that is tried as a marker follows other features more closely than it follows the outcome.
        reading = picked.reading_of(raw.outcome)
        if (
            raw.outcome.name.outcome
            and raw.outcome not in given
            and any(model.form is Form.SCORE and model.tracks for model in reading.models)
        ):
            return reading
    return _winner(picked.readings)


def find_columns(profiles: Profiles, picks: RolePicks) -> Found:
    table = profiles.table
    given = list(dict.fromkeys(profiles[name] for name in (*picks.predictions, *dict(picks.class_scores).values())))
    reserved = [profiles[name] for name in (picks.weight, picks.count) if name]
    reserved += (profiles[name] for name in sure_ends(table, picks))
    guesser = Proposer(profiles, (), reserved)
    targets = targets_among(guesser.readings) if picks.actual != NO_COLUMN else []
    notes, doubt = list[str](), None
    if picks.actual is None:
        labels = [profiles[picks.score_is_for]] if picks.score_is_for else []
        reading = _chosen(guesser, targets, given, Proposer(profiles, given, reserved + labels))
        if not (reading or given or profiles.joined):
            reading = next((one for one in guesser.readings if one.is_models_answer), None)
        if reading and reading.models and not given and (reading.is_models_answer or _is_own_label(reading)):
            notes.append(
                f"{quoted(reading.outcome.text)} seems to be the model's own answer, not what really happened."
            )
            return Found(None, [*reading.columns, reading.outcome], notes=notes)
        if reading is None and profiles.joined:
            raise Question(Topic.ACTUAL, WHICH_OUTCOME, [profile.text for profile in profiles.joined])
        actual = reading.outcome if reading else None
        doubt = doubt_about(reading, notes) if reading and not profiles.joined else None
    else:
        actual = profiles[dict(table.joined).get(picks.actual, picks.actual)] if picks.actual else None
    if actual in given:
        raise InputError(f"{quoted(given[given.index(actual)].text)} can't be both the outcome and the prediction.")

    if actual is None or not actual.variety:
        if actual:
            notes.append(f"{quoted(actual.text)} is empty, so the rows get predictions but no verdicts.")
        elif picks.actual is None:
            notes.append("No column seems to say what really happened, so the rows get predictions only.")
        if predictions := given or [one for one in _without_outcome(guesser, profiles) if one is not actual]:
            return Found(None, predictions, notes=notes)
        likely = [one for one in guesser.readings[:1] if one.points > 1 and picks.actual is None and not actual]
        raise _ask_for_prediction(guesser, profiles, likely[0] if likely else _outcome_of_raw_table(guesser))

    reading = next((target for target in targets if target.outcome is actual), None)
    names = tuple(target.outcome.text for target in targets) if reading else ()
    reading = reading or guesser.reading_of(actual)
    if verdict := verdict_in(actual, guesser.named):
        if given and verdict.labels not in given:
            return Found(actual, given, [], names, notes)
        meaning = f"{quoted(actual.text)} seems to say whether {quoted(verdict.labels.text)} was right"
        if verdict.confidences and not given:
            notes.append(f"{meaning}. So the figures judge the model's confidence, and not its labels.")
            return Found(actual, verdict.confidences, [], names, notes)
        if picks.actual is None:
            text = f"{meaning}, which is not the outcome. {WHICH_OUTCOME}"
            raise OnlyAVerdict(text, verdict.labels.text, actual.text)
    if given:
        companions = [labels for labels in _labels_of(reading.models) if labels not in given]
        return Found(actual, given, companions, names, notes, doubt)
    if not reading.models:
        raise _ask_for_prediction(guesser, profiles, reading)
    lacks_scores = all(model.form is Form.LABELS for model in reading.models)
    passed_over = [
        one.first.text
        for one in reading.matches
        if one.says and one.first.is_numeric and one not in reading.models and not names
        if one.is_foreign or (one.form is Form.SCORE and one.tracks and lacks_scores)
        if not any(step_between(one.first.values, model.first.values) for model in reading.models[:MOST_TRIED])
    ]
    if passed_over:
        notes.append(f"Not taken as a prediction: {listed(passed_over)}. {Advice.OTHER_PREDICTION}.")
    return Found(actual, reading.columns, [], names, notes, doubt)
