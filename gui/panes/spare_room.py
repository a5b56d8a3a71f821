"""How much of a tab's height its tables leave blank."""

from PySide6.QtWidgets import QScrollArea, QWidget

from gui.panes.chart_pane import ChartPane
from gui.panes.sheet_view import SheetView

GAP = 8
LOWEST_PLOT = 220
FLATTEST_PLOT = 0.52


def _left_blank(area: QScrollArea) -> int:
    contents = area.widget()
    assert contents
    needed = contents.heightForWidth(contents.width()) if contents.hasHeightForWidth() else contents.sizeHint().height()
    return area.viewport().height() - needed


def spare_room(page: QWidget) -> int:
    """In pixels, under the fullest of its tables. A page of charts alone has none to spare."""
    charts = [one for one in page.findChildren(ChartPane) if one.isVisible()]
    areas = set(page.findChildren(QScrollArea)) - {chart.area for chart in charts}
    blanks = [_left_blank(one) for one in areas if one.isVisible()]
    blanks += [one.left_blank for one in page.findChildren(SheetView) if one.isVisible() and one.stretches]
    if not blanks:
        return 0
    blanks += [chart.area.height() - max(LOWEST_PLOT, round(chart.width() * FLATTEST_PLOT)) for chart in charts]
    return min(blanks) - GAP
