"""Each of several classes on its own."""

from PySide6.QtWidgets import QWidget

from core.charts.breakdowns import class_recall
from core.results.leads import classes_lead
from core.results.results import Results
from core.results.sheet import Sheet
from core.results.sheets import classes_sheet
from gui.pages.page import Page, Panes, led
from gui.panes.chart_pane import ChartPane
from gui.panes.live_sheet import LiveSheet
from gui.panes.sheet_view import SheetView
from gui.session import Session


def _sheet(results: Results) -> Sheet:
    return classes_sheet(results.study.model.multiclass, results.effort)


def _build(session: Session) -> QWidget:
    figures = LiveSheet(session, SheetView("classes"), _sheet, class_recall.applies)
    figures.setContentsMargins(8, 8, 0, 0)
    panes = Panes(session, "classes", (figures, 55), (ChartPane(session, class_recall), 45))
    return led(session, "classes-lead", lambda study: classes_lead(study) if class_recall.applies(study) else "", panes)


CLASSES = Page("Classes", lambda state: state.study and class_recall.applies(state.study), _build, lends_room=True)
