"""A table with several targets. One is open, and what was chosen for the others waits in `Analysis.targets`."""

from dataclasses import replace

from core.analysis.analysis import Analysis, Target
from core.analysis.carrying import picks_for
from core.reading.labels import label_key
from core.roles.roles import RolePicks

# The picks that are about one outcome. The others, such as weights, are about the rows.
_OWN = (
    *("actual", "predictions", "class_scores", "same_class", "score_is_for", "scale", "scales"),
    *("task", "positive", "negative", "lower_is_positive", "directions", "lower", "upper", "interval_level"),
)


def with_own_picks(picks: RolePicks, own: RolePicks) -> RolePicks:
    return replace(picks, **{name: getattr(own, name) for name in _OWN})


def target_named(analysis: Analysis, actual: str | None) -> Target | None:
    alike = [one for one in analysis.targets if label_key(str(one.picks.actual)) == label_key(actual or "")]
    return next((one for one in alike if one.picks.actual == actual), next(iter(alike), None))


def open_target(analysis: Analysis) -> Target | None:
    return target_named(analysis, analysis.roles.actual if analysis.roles else analysis.picks.actual)


def switched(analysis: Analysis, target: Target) -> Analysis:
    """Cutoffs go by their models' names, so each target finds its own again."""
    picks = with_own_picks(analysis.picks, target.picks)
    if picks == target.picks or not target.roles:
        return replace(analysis, picks=picks, roles=target.roles)
    # Something about the rows has changed since, such as their weights.
    return replace(analysis, picks=with_own_picks(picks, picks_for(target.roles, target.picks)), roles=None)
