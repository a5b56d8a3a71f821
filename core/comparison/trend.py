"""Whether a figure has changed along time."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.comparison.movements import Movement, movements
from core.comparison.segments import Segment
from core.decisions.model import Model
from core.inference.estimate import SIGNIFICANCE
from core.inference.holm import corrected
from core.metrics.metric import Effort, Metric


@dataclass(frozen=True)
class Trend:
    """`step` is what the figure did between the two stretches of time in `names`. `odd` periods stand out singly."""

    names: tuple[str, ...]
    step: Movement
    has_stepped: bool
    odd: tuple[int, ...]


def trend_of(metric: Metric, model: Model, periods: Sequence[Segment], cuts: Sequence[Sequence[Segment]]) -> Trend:
    """Each cut into before and after gets an equal part of the 5%, and so do all the single periods together.

    A period is held against all the rows, its own among them, which errs on the side of silence.
    """
    level = SIGNIFICANCE / (len(cuts) + 1)

    def movement(before: Model, after: Model) -> Movement:
        return movements(before, after, [metric], Effort.FULL)[0]

    steps = [movement(before.of(model), after.of(model)) for before, after in cuts]
    likely = {at: p for at, one in enumerate(steps) if (p := one.p_value) is not None and p < SIGNIFICANCE}
    shown = min(likely, key=likely.__getitem__, default=0)
    each = corrected([movement(model, part.of(model)).difference for part in periods])
    odd = (place for place, p_value in enumerate(each) if p_value is not None and p_value < level)
    return Trend(tuple(side.value for side in cuts[shown]), steps[shown], likely.get(shown, 1) < level, tuple(odd))
