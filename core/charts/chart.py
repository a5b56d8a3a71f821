"""What a chart is, and how a function becomes one."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial, wraps
from typing import Literal

from core.analysis.study import Study
from core.arrays import Amount, Ints
from core.charts.axis import Axis, Viewport
from core.charts.layers import Layer
from core.citing import Method
from core.evaluation.rule import Handle
from core.metrics.metric import Effort
from core.results.rows.row_sets import RowSet
from core.words import worded


@dataclass(frozen=True)
class Live:
    """The part of a chart that follows the cutoff. `description` is what a screen reader says."""

    layers: tuple[Layer, ...] = ()
    caption: str = ""
    description: str = ""
    x: Axis | None = None
    y: Axis | None = None


@dataclass(frozen=True)
class Hit:
    """What is under the pointer, and what a click there picks. `cutoff` is a new value for the rule's `handle`."""

    text: str
    point: tuple[float, float] | None = None
    cutoff: float | None = None
    rows: RowSet | None = None
    segment: str | None = None
    handle: Handle = Handle.CUTOFF


@dataclass(frozen=True)
class LegendFigures:
    """What follows the names in a legend, in place of the rest of their labels, and a `heading` that explains it.

    `cutoffs` come after that, where the cutoff is shown.
    """

    heading: str = ""
    by_name: Mapping[str, str] = field(default_factory=dict)
    cutoffs: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Link:
    """Ties a chart to the table. `rows_in` gives the rows in a box that was drawn, and `places` where some rows lie.

    A row that is not charted lies at NaN. With `along`, only that axis says which rows a box holds, and the other's
    places may be None.
    """

    rows_in: Callable[[Study, Viewport], RowSet | None]
    places: Callable[[Study, Ints], tuple[Amount, Amount]]
    along: Literal["x", "y", None] = None


@dataclass(frozen=True, eq=False)
class Chart:
    """`live` is cheap below full effort. `cells` is the number of columns and rows that each need room of their own.

    `finding` is a conclusion that the window shows beside the chart. With `names_models`, its legend names each model.
    `rows` says which rows it shows, if they are not those that are judged. A `square` chart is exported as tall as it
    is wide, and with the `legend_figures` that take too long for the screen.

    `closer` builds it again for a part of it, in more detail. `takes_log` and `takes_colour` say which looks it obeys.
    """

    x: Axis
    y: Axis
    layers: tuple[Layer, ...]
    live: Callable[[Study, Effort], Live]
    hit: Callable[[Study, float, float], Hit | None] = lambda study, x, y: None
    cells: tuple[int, int] = (0, 0)
    finding: str = ""
    names_models: bool = False
    rows: str = ""
    square: bool = False
    legend_figures: Callable[[Effort], LegendFigures] = lambda effort: LegendFigures()
    link: Link | None = None
    closer: Callable[[Viewport], "Chart"] | None = None
    takes_log: bool = False
    takes_colour: bool = False


def for_viewport(build: Callable[[Study, Viewport | None], Chart]) -> Callable[[Study], Chart]:
    """For a chart that has more to show when it is zoomed. None stands for the whole of it."""

    @wraps(build)
    def whole(study: Study) -> Chart:
        return replace(build(study, None), closer=partial(build, study))

    return whole


def fixed_caption(caption: str) -> Callable[[Study, Effort], Live]:
    return lambda study, effort: Live(caption=caption)


@dataclass(frozen=True, eq=False)
class ChartKind:
    """`needs` says what the chart is drawn from, for a study that it does not apply to.

    `quick` says that it is built at once, however many rows the study has. The report names its `methods`, and
    its `band_methods` where intervals are drawn. With a `model`, it is a panel of that model alone.
    """

    name: str
    title_template: str
    needs: str
    applies: Callable[[Study], object]
    build: Callable[[Study], Chart]
    quick: Callable[[Study], object]
    methods: tuple[Method, ...] = ()
    band_methods: tuple[Method, ...] = ()
    model: str = ""

    @property
    def title(self) -> str:
        return worded(self.title_template) + f": {self.model}" * bool(self.model)


KINDS: dict[str, ChartKind] = {}


def chart(
    name: str,
    title: str,
    needs: str,
    applies: Callable[[Study], object],
    quick: Callable[[Study], object] = lambda study: False,
    methods: tuple[Method, ...] = (),
    band_methods: tuple[Method, ...] = (),
) -> Callable[[Callable[[Study], Chart]], ChartKind]:
    def register(build: Callable[[Study], Chart]) -> ChartKind:
        KINDS[name] = ChartKind(name, title, needs, applies, build, quick, methods, band_methods)
        return KINDS[name]

    return register
