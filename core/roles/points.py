"""A reading of a table is an outcome with its models. Each gets points for the evidence of names and values."""

from dataclasses import dataclass

from core.memo import once
from core.roles.matches import Form, Match
from core.roles.names import CLASSES, Says
from core.roles.profile import Profile
from core.roles.selection import belong_together
from core.roles.vocabulary import Meaning

# A reading is taken with this many points, if no other comes within the margin. With fewer it is only worth a question.
CONVINCING = 4.5
MARGIN = 2.0
PLAUSIBLE = 2.5

_NAME_POINTS = {Says.NOTHING: 0.0, Says.MAYBE: 1.5, Says.LIKELY: 5.0, Says.SURELY: 8.0}


@dataclass(frozen=True, eq=False)
class Reading:
    """`matches` are all the columns that could predict the outcome, and `models` those that are taken to."""

    outcome: Profile
    matches: list[Match]
    models: list[Match]
    points: float = 0.0
    is_models_answer: bool = False

    @once
    def columns(self) -> list[Profile]:
        return [column for model in self.models for column in model.columns]

    @once
    def is_linked(self) -> bool:
        return any(model.link for model in self.models)


def value_points(model: Match) -> float:
    """How far the values alone show that this is the model's outcome."""
    points = 1.5 + 2 * abs(model.follows.strength) if model.tracks else 0.0
    if model.form in (Form.LABELS, Form.CLASS_SCORES):
        return points + model.fits
    return points + 1.0 * model.is_good


def _pair_points(model: Match) -> float:
    by_name = 5.0 if model.link >= 1 else 3.0 if model.link else 0.0
    # Features also come in pairs such as "credit" and "credit score".
    by_name *= (
        1.0 if model.fits or model.tracks or (model.says is Says.SURELY and model.form is not Form.SCORE) else 0.4
    )
    return max(by_name, 4.0 * model.is_specific) + value_points(model)


def is_expected(outcome: Profile) -> bool:
    """In a test report, the "expected" label is the true one, and the "actual" one is the model's."""
    first, *rest = outcome.name.words or ("",)
    return first == "expected" and (rest in (["answer"], ["label"], ["class"]) or not (rest or outcome.is_numeric))


def _is_models_label(label: Profile, outcome: Profile, matches: list[Match]) -> bool:
    """Whether a bare "label" comes after the outcome, as a tool's columns do, and goes with the score beside it."""
    if label.name.outcome is not Says.LIKELY or label.name.says(Meaning.TARGET):
        return False
    if label.place < outcome.place and outcome.name.outcome is not Says.SURELY:
        return False
    as_labels = Match((label,), Form.LABELS, Says.NOTHING, True)
    beside = [one for one in matches if one.says and abs(one.first.place - label.place) == 1]
    return len(label.rows) >= 20 and any(belong_together(score, as_labels, outcome) for score in beside)


def _name_points(outcome: Profile, matches: list[Match]) -> float:
    name = outcome.name
    labels = [one for one in matches if one.form is Form.LABELS and one.fits]
    respelled = [one for one in matches if one.form is Form.OTHER_LABELS and one.first.name.outcome]
    if not any(one.says for one in labels) and any(
        one.tracks and _is_models_label(outcome, one.first, matches) for one in labels + respelled
    ):
        return -CONVINCING
    points = _NAME_POINTS[name.outcome]
    if name.outcome >= Says.LIKELY:
        # A "result" or an "answer" may as well be the model's.
        is_plain = name.says(CLASSES | Meaning.TARGET) and not name.says(Meaning.OUTPUT)
        is_plain = is_plain or is_expected(outcome) or name.words in (("y",), ("expected",))
        is_vague = name.outcome is Says.LIKELY and not is_plain
        points += name.says(Meaning.TARGET) - MARGIN * is_vague
        if name.has_own_subject and not any(one.link for one in matches):
            # As in "real estate" and "target audience".
            points -= 2.5 if any(one.fits for one in matches if one.says) else 3.5
        points += 4.0 * (is_expected(outcome) and any(one.first.name.outcome is Says.SURELY for one in labels))
    elif name.says(Meaning.EVENT):
        points += 1.0
    is_unlikely = name.says(Meaning.FEATURE | Meaning.METHOD | Meaning.TRAINING) or name.is_derived
    return points - 2.5 * is_unlikely - 1.0 * (name.prediction > Says.MAYBE and not name.outcome)


def points_for(outcome: Profile, matches: list[Match], models: list[Match], is_only_one_left: bool) -> float:
    """For the outcome's name, for its best model's name and values, and for being the only column left."""
    points = _name_points(outcome, matches)
    if not models:
        return points - 0.5
    best = max(models, key=_pair_points)
    pair = _pair_points(best)
    if best.link >= 1 and outcome.name.says(Meaning.FEATURE):
        points += 2.5
    is_named = any(model.says or model.first.name.says(Meaning.METHOD) for model in models)
    # The confidence shows which column holds the model's labels, whatever it is called.
    pair += 2.0 * any(_is_models_label(model.first, outcome, models) for model in models if model.is_good)
    # Two probabilities track each other more closely than either tracks an outcome.
    is_rival = best.form is Form.AMOUNT and outcome.in_unit_range and not outcome.name.outcome and not best.link
    if not (is_named or outcome.name.outcome) or is_rival:
        pair = min(pair, PLAUSIBLE + 1 if is_named else 1)
    if is_only_one_left and (is_named or (best.form is Form.SCORE and outcome.two_classes)):
        is_lone_amount = best.form is Form.AMOUNT and not best.fits and not best.tracks
        is_unlikely = outcome.name.says(Meaning.FEATURE) and best.form is not Form.AMOUNT
        # On this many rows, a flag that only a useless model would be scored against is as likely a feature.
        is_unnamed = not (outcome.name.outcome or outcome.name.is_derived or best.link or best.is_specific)
        is_unlikely |= (
            is_unnamed and best.form is Form.SCORE and abs(best.follows.z) < 2 and outcome.labels.counts.sum() >= 200
        )
        points += PLAUSIBLE if is_lone_amount or is_unlikely else CONVINCING + 2.5 * outcome.name.is_derived
    if best.form is Form.AMOUNT and best.fits and best.says is Says.SURELY and not outcome.in_unit_range:
        # A poor model tracks nothing, but its outcome is still worth a question.
        pair = max(pair, PLAUSIBLE)
    is_beside = any(abs(column.place - outcome.place) == 1 for model in models for column in model.columns)
    return points + pair + 0.5 * is_beside + 1.0 * any(model.says is Says.SURELY for model in models) * bool(points)
