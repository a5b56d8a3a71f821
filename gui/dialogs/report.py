"""The report's title, contents and format, with the way to save it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from core.analysis.analysis import Analysis
from core.analysis.choices import REPORT_TITLE
from core.analysis.study import Study
from core.export.report import REPORT_KINDS
from core.report.topics import TITLES, topics_for, usual_report_title, with_topics
from gui.dialogs.basic import Dialog, usual_first
from gui.dialogs.exhibits import ExhibitList
from gui.panes.tick_list import TickList
from gui.session import Session
from gui.widgets import STRETCH, Button, Label, Picker, column, configured, row

TITLE = "Save the report"
ADDING = "Puts its charts and tables after the findings (Ctrl+Shift+R). Or right-click any chart or table."


class ReportDialog(Dialog):
    """Save and Close both keep the choices with the analysis."""

    def __init__(
        self,
        parent: QWidget,
        session: Session,
        study: Study,
        add_tab: Callable[[], object],
        save: Callable[[Study, str], object],
    ) -> None:
        super().__init__(parent, "Report")
        self._session, self._topics, looks = session, topics_for(study), study.analysis.looks
        self._title = configured(QLineEdit(looks.report_title or ""), objectName="report-title", maxLength=200)
        self._title.setPlaceholderText(usual_report_title(study))
        self._format, kinds = Picker("report-format", letters=16), usual_first(TITLE, REPORT_KINDS)
        self._format.offer(((about, suffix) for suffix, about in REPORT_KINDS.items()), next(iter(kinds)))
        self._ticks = TickList("report-parts")
        self._ticks.offer(map(TITLES.__getitem__, self._topics), [TITLES[one] for one in TITLES if looks.reports(one)])
        self._ticks.setFixedHeight((self._ticks.sizeHintForRow(0) + 2) * len(self._topics) + 6)
        self._ticks.setMinimumWidth(self._ticks.sizeHintForColumn(0) + 24)
        untick = Button("Untick all", lambda: self._ticks.offer(self._ticks.names, ()), "no-report-parts")

        form = QFormLayout()
        form.addRow("&Title", self._title)
        form.addRow("Format", row(self._format, Label("For a PDF, open either and print it.", muted=True), STRETCH))
        buttons = row(untick, STRETCH, Button("Add this tab…", add_tab, "add-tab", ADDING))
        usual = column("After the findings and the main figures", self._ticks, buttons)
        box = self.lay_out(form, row((usual, 1), (ExhibitList(session), 1), spacing=18), confirm="Save…")
        box.button(box.StandardButton.Cancel).setText("Close")
        self._title.setMinimumWidth(460)
        self.accepted.connect(partial(self._finish, save))
        box.rejected.connect(partial(self._finish, None))

    def _finish(self, save: Callable[[Study, str], object] | None) -> None:
        title, ticked = self._title.text().strip(), [one for one in self._topics if TITLES[one] in self._ticks.ticked]
        topics, study = self._topics, self._session.study

        def chosen(analysis: Analysis) -> Analysis:
            return REPORT_TITLE.set(with_topics(analysis, topics, ticked), title or None)

        if study:
            self._session.edit(chosen)
            if save:
                save(replace(study, analysis=chosen(study.analysis)), self._format.value)
