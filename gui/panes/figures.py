"""The headline figures in sentences, with the rest under "More figures"."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QToolButton, QWidget

from core.analysis import choices
from core.analysis.study import Study
from core.charts.curves import precision_recall
from core.metrics import counts
from core.metrics.catalog import Figures
from core.metrics.metric import Effort, Metric, Result
from core.metrics.misses import interval_coverage, within_tolerance
from core.report.tables import MAIN_FIGURES
from core.results import figures
from core.results.amounts import coverage
from core.results.over_time import BIASES, bias_shift
from core.results.presenting import presenter
from core.results.results import Results
from core.results.sheet import Sheet
from core.results.sheets import figures_sheet
from core.roles.roles import Task
from core.words import by_words
from gui.number_box import count_box
from gui.panes.live_sheet import LiveSheet
from gui.panes.sheet_view import SheetView
from gui.panes.tolerance_box import ToleranceBox
from gui.session import Session
from gui.view import View
from gui.widgets import STRETCH, Button, Caption, Label, column, configured, holding, row, scrolling, tip


class Headline(QWidget):
    def __init__(self, large: bool) -> None:
        super().__init__()
        self.name, self.value = (
            Label(bold=True, scale=1.1 if large else 1),
            Label(bold=True, scale=1.7 if large else 1.1),
        )
        self.interval, self.sentence = Label(muted=True, wrap=True), Label(muted=not large, wrap=True)
        self.setLayout(column(row(self.name, self.value, (self.interval, 1), spacing=8), self.sentence, spacing=0))

    def show_figure(self, metric: Metric, result: Result, study: Study) -> None:
        self.setObjectName(f"figure-{metric.key}")
        self.name.setText(metric.label)
        self.value.setText(figures.value_text(metric, result))
        interval = by_words(figures.interval_text, figures.short_interval_text)(metric, result)
        self.interval.setText(interval and f"{by_words('likely', '95% CI')} {interval}")
        sentence = presenter(study).meaning(metric, result, study)
        self.sentence.say(sentence)
        self.setToolTip(tip(figures.explanation(metric, result)))

    def say_instead(self, sentence: str) -> None:
        if sentence:
            self.sentence.say(sentence)


def _key_to(study: Study) -> str:
    """Explains what else is on the first screen. Clinical words are for those who know them."""
    curve = (
        " The curve shows every cutoff. Its average height is the average precision, and guessing stays on the dashes."
    )
    text = "“Likely” gives the margin of error." + curve * bool(precision_recall.applies(study))
    return by_words(text, "") if study.roles.task is not Task.REGRESSION else ""


def _further(results: Results) -> Sheet:
    study = results.study
    return figures_sheet(
        study.evaluation, results.figures(study.model, presenter(study).further_metrics(study.evaluation))
    )


class FiguresPane(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._headlines: list[Headline] = []
        self._value = Headline(large=True)
        self._list = column(self._value, spacing=7)
        self._predictors = count_box("predictors", -1, 10**6, "not set")
        self._predictors.setAccessibleName("Number of predictors")
        self._predictors.valueChanged.connect(self._set_predictors)
        self._predictors_row = holding(row("Predictors in the model", self._predictors, STRETCH))
        self._whose = Label(wrap=True)
        compare = Button("Which is best?", lambda: session.request("tab", "Compare"), "which-is-best")
        self._rivals = holding(row((self._whose, 1), compare))
        self._tolerance = ToleranceBox(session)
        self._within = configured(Caption(muted=False), objectName="within")
        self._tolerance_row = holding(row("Tolerance ±", self._tolerance, (self._within, 1)))
        more = configured(QToolButton(), objectName="more-figures", text="More figures", checkable=True, autoRaise=True)
        more.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        more.setArrowType(Qt.ArrowType.RightArrow)
        sheet = LiveSheet(session, SheetView("further-figures", fitted=True), _further, self.applies)
        table = SheetView("prediction-intervals", fitted=True)
        self._intervals = LiveSheet(session, table, coverage.intervals_sheet, coverage.has_intervals)
        self._ask_level = Button("State the interval's level…", lambda: session.request("interval level"), "ask-level")
        further = holding(column(self._predictors_row, self._tolerance_row, self._intervals, sheet))
        further.hide()
        more.toggled.connect(further.setVisible)
        more.toggled.connect(lambda on: more.setArrowType(Qt.ArrowType.DownArrow if on else Qt.ArrowType.RightArrow))
        self._key = configured(Label(wrap=True, muted=True), objectName="key")
        parts = (self._rivals, self._list, more, further, STRETCH, self._key)
        content = holding(column(*parts, margin=10, spacing=7))
        content.setBackgroundRole(QPalette.ColorRole.Base)
        self.setLayout(column(scrolling(content)))
        configured(self, objectName=MAIN_FIGURES.name, minimumWidth=270)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.addAction("Copy as a table", lambda: session.request("copy main figures"))
        self.addAction("Add to the report…", lambda: session.request("add to report", MAIN_FIGURES))

    def applies(self, study: Study) -> object:
        return study.has_outcomes

    def rebuild(self, study: Study) -> None:
        headlines = presenter(study).headlines_for(study.evaluation)
        self._value.setVisible(counts.value in headlines)
        headlines = tuple(metric for metric in headlines if metric is not counts.value)
        for place in range(len(self._headlines), len(headlines)):
            self._headlines.append(Headline(large=place < 2))
            self._list.addWidget(self._headlines[-1])
        for place, headline in enumerate(self._headlines):
            headline.setVisible(place < len(headlines))
        self._tolerance_row.setVisible(study.roles.task is Task.REGRESSION)
        self._tolerance.show_tolerance()
        self._whose.setText(f"This is one of {len(study.models)} models.")
        self._rivals.setVisible(len(study.models) > 1)
        self._key.say(_key_to(study))
        intervals = study.model.columns.intervals
        self._intervals.setVisible(bool(intervals))
        if intervals:
            self._list.removeWidget(self._ask_level)
            self._list.insertWidget(
                self._list.indexOf(self._headlines[headlines.index(interval_coverage)]) + 1, self._ask_level
            )
        self._ask_level.setVisible(bool(intervals) and intervals[0].level is None)
        self._predictors_row.setVisible(study.roles.task is Task.REGRESSION and not study.model.fit)
        given = study.analysis.scenario.predictors
        self._predictors.show_number(-1 if given is None else given)

    def _measured(self, study: Study, effort: Effort) -> Figures:
        return Results(study, effort).figures(study.model, presenter(study).headlines_for(study.evaluation))

    def _show(self, study: Study, found: Figures) -> None:
        headlines = [self._value] * (counts.value in found) + self._headlines
        for headline, (metric, result) in zip(headlines, found.items(), strict=False):
            headline.show_figure(metric, result, study)
        # Its headline may be scrolled out of sight while the tolerance is typed.
        within = found.get(within_tolerance)
        self._within.setText(f"{figures.value_text(within_tolerance, within)} within" if within else "")

    def follow(self, study: Study) -> None:
        self._show(study, self._measured(study, Effort.QUICK))

    def settle(self, study: Study) -> None:
        def show(found: Figures) -> None:
            self._show(study, found)
            for headline, metric in zip(self._headlines, found, strict=False):
                if metric in BIASES:
                    self.refine(lambda: bias_shift(study), headline.say_instead)

        self.refine(lambda: self._measured(study, Effort.FULL), show)

    def _set_predictors(self, count: float) -> None:
        self.session.edit(choices.PREDICTORS.to(None if count < 0 else int(count)))
