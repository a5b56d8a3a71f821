"""What goes into the report besides its usual contents, and the parts of it that can be copied."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QTabWidget, QWidget

from core.analysis.exhibits import with_exhibit
from core.analysis.study import Study
from core.export.clipboard import Clip, table_clip
from core.report.contents import table_of
from core.report.main_table import main_figures
from core.report.tables import MAIN_FIGURES, TABLES
from core.report.views import ViewKind, usual_title
from core.results.results import Results
from core.wording import counted
from gui.clipboard import copy
from gui.dialogs.basic import tell
from gui.dialogs.exhibits import ExhibitForm
from gui.dialogs.methods import MethodsDialog
from gui.dialogs.report import ReportDialog
from gui.panes.chart_pane import ChartPane
from gui.session import Session


class Reporting:
    def __init__(self, window: QWidget, session: Session, tabs: QTabWidget) -> None:
        self._window, self._session, self._tabs = window, session, tabs

    def add(self, *kinds: ViewKind) -> None:
        def chosen(views: tuple[str, ...], title: str, comment: str) -> None:
            self._session.edit(partial(with_exhibit, views=views, title=title, comment=comment))
            self._session.announced.emit(f"The report now has {counted(held + 1, 'added view')}.")

        if (study := self._session.study) and (usable := [kind for kind in kinds if kind.applies(study)]):
            held = len(study.analysis.exhibits)
            ExhibitForm(self._window, usable, usual_title(usable, study), "", chosen).open()
        else:
            tell(self._window, "There is no chart or table here to add yet.", problem=False)

    def _in_view(self) -> Sequence[ViewKind]:
        shown = (one for one in self._tabs.findChildren(QWidget) if one.isVisible())
        kinds = (one.kind if isinstance(one, ChartPane) else TABLES.get(one.objectName()) for one in shown)
        return list(dict.fromkeys(filter(None, kinds)))

    def add_tab(self) -> None:
        self.add(*self._in_view())

    def report(self, save: Callable[[Study, str], object]) -> None:
        if study := self._session.study:
            ReportDialog(self._window, self._session, study, self.add_tab, save).open()

    def methods(self) -> None:
        if study := self._session.study:
            MethodsDialog(self._window, self._session, study).open()

    def copy_main_figures(self) -> None:
        def work() -> Clip:
            assert study
            return table_clip(table_of(main_figures(Results(study)), MAIN_FIGURES.setting(study)))

        study = self._session.study
        self._session.jobs.run("copying", work, partial(copy, self._session, what="the main figures"), "Copying")
