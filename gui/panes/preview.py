"""What the answers on the page of questions would come to: the grid, or its counterpart, and the main figures."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from core.analysis.options import elided
from core.analysis.study import Study
from core.charts.breakdowns import segments
from core.charts.chart import Chart, Live
from core.charts.confusion import confusion
from core.charts.regression import actual_predicted
from core.metrics.metric import Effort
from core.problems import InputError, Topic
from core.results.figures import value_text
from core.results.left_out import rows_used
from core.results.presenting import presenter
from core.wording import counted, listed, quoted, without_flags
from gui.widgets import STRETCH, Caption, Label, column, configured, row, scrolling

if TYPE_CHECKING:
    from gui.panes.plot import Plot


@dataclass(frozen=True)
class Glimpse:
    """Made in the background, so that showing it is all that is left to do."""

    text: str
    rows: str = ""
    chart: Chart | None = None
    live: Live = Live()  # noqa: RUF009


def _segments_glimpse(study: Study) -> Glimpse:
    assert study.segments
    names, chart = [part.value for part in study.segments.parts], segments.build(study)
    text = f"{quoted(study.segments.column)} gives {counted(len(names), 'segment')}: {listed(names, 12)}."
    return Glimpse(text, rows_used(study), chart, chart.live(study, Effort.NONE))


def glimpse_of(result: Study | InputError, asked: Collection[Topic] = ()) -> Glimpse:
    """The order of dates changes the segments, and not the grid."""
    if not isinstance(result, Study):
        return Glimpse(f"These answers don't work together. {without_flags(str(result))}")
    if set(asked) == {Topic.DATE_ORDER} and segments.applies(result):
        return _segments_glimpse(result)
    told, model = presenter(result), result.model
    if not result.has_outcomes:
        text = f"{told.decision(model)}.\n\nWithout outcomes, the predictions are not judged."
        return Glimpse(text, rows_used(result))
    lines = [
        f"{metric.label} {value_text(metric, figure)}. {told.meaning(metric, figure, result)}"
        for metric, figure in model.figures(told.headlines[:2], Effort.NONE).items()
    ]
    text = "\n".join([*lines, *(without_flags(note.text) for note in told.notes(model) if note.urgent)])
    chart = next((kind.build(result) for kind in (confusion, actual_predicted) if kind.applies(result)), None)
    live = chart.live(result, Effort.NONE) if chart else Live()
    if result.scored:
        whose = f"{model.name}: " * (len(result.models) > 1)
        live = replace(live, caption=f"{whose}{live.caption}. You can move that cutoff later.")
    return Glimpse(text, rows_used(result), chart, live)


class Preview(QWidget):
    """Its accessible description is the grid's."""

    def __init__(self) -> None:
        super().__init__()
        configured(self, objectName="answers-preview", accessibleName="Preview")
        self._rows, self._caption, self.figures = Caption(), Caption(), Label(wrap=True)
        self._plot: Plot | None = None
        self._area = scrolling(QWidget(), sideways=True)
        self._title = Label(bold=True, scale=1.1)
        title = row(self._title, (self._rows, 1), spacing=10)
        self.setLayout(column(title, self._caption, (self._area, 1000), self.figures, STRETCH, spacing=3))

    def show_waiting(self) -> None:
        self._rows.setText("Working it out…")

    def show_glimpse(self, glimpse: Glimpse, answer: str = "") -> None:
        if glimpse.chart and self._plot is None:
            from gui.panes.plot import Plot

            self._plot = Plot()
            self._area.setWidget(self._plot)
            self._plot.show()
        if self._plot:
            self._plot.show_chart(glimpse.chart)
            self._plot.show_live(glimpse.live)
        self._area.setVisible(glimpse.chart is not None)
        self._title.setText(f"Preview for “{elided(answer, 24)}”" if answer else "Preview")
        self._rows.setText(glimpse.rows)
        self._caption.setText(glimpse.live.caption)
        self.figures.setText(glimpse.text)
        self.setAccessibleDescription(glimpse.live.description or glimpse.live.caption)
