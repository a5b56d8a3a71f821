"""Menus and shortcuts, and the dialogs and tabs that views ask for."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QMenuBar, QMessageBox

from core import VERSION
from core.analysis import choices, edits, style_choices
from core.analysis.samples import SAMPLES
from core.analysis.study import Study
from core.problems import InputError
from core.results.code.rule import has_rule
from core.results.rows.row_sets import RowSet
from core.words import Words
from gui import theme
from gui.desktop_entry import install_desktop_entry
from gui.dialogs.assumptions import Assumptions
from gui.dialogs.basic import tell
from gui.dialogs.manual import PAGES, Manual
from gui.dialogs.pick_value import PickValue
from gui.exporting import Exporting
from gui.opening import Opening, recent_files
from gui.pages.compare import COMPARE
from gui.pages.fit import FIT
from gui.pages.page import Page
from gui.pages.segments import SEGMENTS
from gui.referring import Referring
from gui.reporting import Reporting
from gui.session import Session
from gui.widgets import literal, settings
from gui.workspace import Workspace

Keys = QKeySequence.StandardKey
ABOUT = f"""<h3>Sugarcube {VERSION}</h3>
<p>See how good a model's predictions are, and where to put the cutoff.</p>
<p>It works offline, and your data never leaves this computer.</p>
<p>Built on Qt and PySide6, pyqtgraph, matplotlib, Arrow, pandas, numpy and scipy.
The samples are credited in the guide.</p>"""


class Actions(QObject):
    def __init__(self, window: QMainWindow, session: Session, workspace: Workspace) -> None:
        super().__init__(window)
        self._window, self._session, self._workspace = window, session, workspace
        self.opening = Opening(window, session)
        self._referring = Referring(window, session)
        self.exporting = Exporting(window, session, self.opening.pasted)
        self.reporting = Reporting(window, session, workspace.tabs)
        self._conditions: list[tuple[QAction, Callable[[], object]]] = []
        self._file_menu()
        self._edit_menu()
        self._view_menu()
        self._compare_menu()
        self._help_menu()
        for signal in (session.changed, session.moved, session.unchanged, session.opened, session.jobs.changed):
            signal.connect(self._offer)
        workspace.tabs.currentChanged.connect(self._offer)
        session.requested.connect(self._serve)
        self._offer()

    def _add(
        self,
        menu: QMenu,
        text: str,
        act: Callable[[], object],
        keys: Any = None,
        when: Callable[[], object] | None = None,
    ) -> QAction:
        action = menu.addAction(text)
        action.triggered.connect(lambda: act())
        if keys:
            action.setShortcuts(keys if isinstance(keys, Keys) else [QKeySequence(one) for one in keys.split()])
        if when:
            self._conditions.append((action, when))
        return action

    def _submenu(self, parent: QMenu | QMenuBar, title: str, when: Callable[[], object]) -> QMenu:
        menu = parent.addMenu(title)
        self._conditions.append((menu.menuAction(), when))
        return menu

    def _offer(self) -> None:
        """An entry that has no use for the open file is left out. Undo and Redo keep their places."""
        session = self._session
        for action, applies in self._conditions:
            action.setVisible(bool(applies()))
        self._undo.setEnabled(session.can_undo)
        self._redo.setEnabled(session.can_redo)
        self._clinical.setChecked(bool(session.state and session.state.analysis.looks.words is Words.CLINICAL))
        self._workspace.export.setVisible(bool(session.study))

    def _has_file(self) -> object:
        return self._session.state

    def _has_study(self) -> object:
        return self._session.study

    def _has_reference_file(self) -> object:
        return self._session.study and self._session.study.analysis.reference

    def _file_menu(self) -> None:
        menu, opening, exporting, add = self._window.menuBar().addMenu("&File"), self.opening, self.exporting, self._add
        add(menu, "&Open…", opening.ask, Keys.Open)
        recent = menu.addMenu("Open &recent")
        recent.aboutToShow.connect(partial(self._list_recent, recent))
        samples = menu.addMenu("Open a sa&mple")
        for sample in SAMPLES:
            add(samples, sample.title, partial(opening.open_sample, sample.analysis))
        add(menu, "Open a &folder of parts…", opening.ask_for_parts)
        add(menu, "T&ype a 2×2 table…", opening.type_table)
        menu.addSeparator()
        add(menu, "Re&load", self._session.reload, "F5", self._has_file)
        add(menu, "&Import options…", opening.import_options, when=self._has_file)
        add(menu, "Add outcomes from a&nother file…", opening.add_outcomes, when=self._has_file)
        menu.addSeparator()
        add(menu, "&Save the analysis…", exporting.save_analysis, Keys.Save, self._has_study)
        add(menu, "&Apply the analysis to another file…", opening.apply_to_another, when=self._has_study)
        self._export_menu(self._submenu(menu, "&Export", self._has_study))
        menu.addSeparator()
        add(menu, "&Quit", self._window.close, "Ctrl+Q")

    def _export_menu(self, menu: QMenu) -> None:
        exporting, reporting, add, has_study = self.exporting, self.reporting, self._add, self._has_study

        def if_study(applies: Callable[[Study], object]) -> Callable[[], object]:
            return lambda: self._session.study and applies(self._session.study)

        add(menu, "&Report…", partial(reporting.report, exporting.report), "Ctrl+R", has_study)
        add(menu, "&Figures for Excel…", exporting.figures, when=has_study)
        add(menu, "Ro&ws for Excel…", self._export_rows, "Ctrl+Shift+E", has_study)
        add(menu, "&Charts…", exporting.charts, "Ctrl+E", if_study(lambda study: study.has_outcomes or study.scored))
        add(menu, "The r&ule…", exporting.rule, when=if_study(has_rule))
        copy = menu.addMenu("To the clip&board")
        add(copy, "Copy the main &figures", reporting.copy_main_figures, when=if_study(lambda one: one.has_outcomes))
        add(copy, "Copy the methods &paragraph…", reporting.methods, when=has_study)
        add(copy, "Copy as co&mmand", exporting.copy_command, "Ctrl+Shift+C", has_study)
        self._workspace.export.setMenu(menu)

    def _export_rows(self) -> None:
        """Those in the table, in its order. The file is named after them."""
        shown, study = self._session.shown, self._session.study
        assert study
        self.exporting.rows(self._workspace.table.shown_rows(), "" if shown == RowSet() else shown.label(study))

    def _edit_menu(self) -> None:
        menu, session, add = self._window.menuBar().addMenu("&Edit"), self._session, self._add
        self._undo = add(menu, "&Undo", session.undo, Keys.Undo)
        self._redo = add(menu, "&Redo", session.redo, "Ctrl+Shift+Z Ctrl+Y")
        add(menu, "&Start afresh", session.start_afresh, when=self._has_file)
        menu.addSeparator()
        add(menu, "&Copy the selected cells", self._workspace.table.copy, when=self._has_file)
        add(menu, "&Paste a table", self.opening.paste, Keys.Paste)
        menu.addSeparator()
        add(menu, "&Filter rows…", self._filter, Keys.Find, self._has_file)
        keys = "Ctrl+Shift+F" if sys.platform == "darwin" else "Ctrl+M"  # ⌘M minimises a window.
        add(menu, "Fit a &model…", partial(self._workspace.open_tab, FIT.title), keys, self._has_file)
        add(menu, "Add this ta&b to the report…", self.reporting.add_tab, "Ctrl+Shift+R", self._has_study)

    def _compare_menu(self) -> None:
        menu, add = self._submenu(self._window.menuBar(), "&Compare", self._has_file), self._add

        def bring_out(text: str, page: Page) -> None:
            def applies() -> object:
                return (state := self._session.state) and (page.applies(state) or page.on_request(state))

            add(menu, text, partial(self._workspace.open_tab, page.title), when=applies)

        bring_out("With another &column of this file", COMPARE)
        add(menu, "With other &models’ files…", self.opening.add_predictions)
        bring_out("Between &bands or classes", SEGMENTS)
        menu.addSeparator()
        add(menu, "With a &reference file…", self._referring.ask_for_file, when=self._has_study)
        add(menu, "With &some rows of this file…", self._referring.ask_for_rows, when=self._has_study)
        narrow = partial(self._referring.ask_for_rows, of_reference_file=True)
        add(menu, "With &only some rows of the reference file…", narrow, when=self._has_reference_file)

    def _view_menu(self) -> None:
        menu = self._window.menuBar().addMenu("&View")
        self._add(menu, "The &rows", self._workspace.go_to_rows, "Ctrl+0", self._has_file)
        self._add(menu, "What was &assumed…", self._assumptions, "Ctrl+I", self._has_file)
        menu.addSeparator()
        self._clinical = self._add(
            menu, "&Clinical words: sensitivity, specificity", self._use_words, when=self._has_file
        )
        self._clinical.setCheckable(True)
        themes, group = menu.addMenu("&Theme"), QActionGroup(self)
        for name in theme.THEMES:
            action = group.addAction(self._add(themes, name, partial(self._use_theme, name)))
            action.setCheckable(True)
            action.setChecked(name == settings().value("theme", "System"))

    def _help_menu(self) -> None:
        menu = self._window.menuBar().addMenu("&Help")
        for page in PAGES:
            self._add(menu, f"&{page}", partial(self._show_manual, page), "F1" if page == "Guide" else None)
        menu.addSeparator()
        if sys.platform == "linux":
            self._add(menu, "Add Sugarcube to the &desktop menu", self._install)
        self._add(menu, "&About Sugarcube", lambda: QMessageBox.about(self._window, "About Sugarcube", ABOUT))

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in recent_files():
            self._add(menu, literal(f"{path.name}   ({path.parent})"), partial(self.opening.open, path))
        menu.addSeparator()
        clear = self._add(menu, "Clear this list, and forget each file's choices", self.opening.clear_recent)
        clear.setEnabled(bool(recent_files()) or not self.opening.remembering.is_empty)

    def _use_words(self) -> None:
        words = Words.CLINICAL if self._clinical.isChecked() else Words.PLAIN
        settings().setValue("words", words.value)
        self._session.edit(style_choices.WORDS.to(words))

    def _use_theme(self, name: str) -> None:
        settings().setValue("theme", name)
        theme.use_theme(name)

    def _show_manual(self, page: str) -> None:
        Manual(self._window, page).show()

    def _install(self) -> None:
        try:
            install_desktop_entry()
        except InputError as error:
            tell(self._window, str(error))
        else:
            self._session.announced.emit("Sugarcube is now in the desktop's menu of applications.")

    def _pick_value(self, title: str, lead: str, chosen: Callable[[str, str], object]) -> None:
        if state := self._session.state:
            PickValue(self._window, self._session.jobs, state.source.table, title, lead, chosen).open()

    def _filter(self) -> None:
        edit = self._session.edit
        self._pick_value(
            "Filter rows", "Use only the rows where", lambda *pair: edit(lambda one: edits.with_filter(one, *pair))
        )

    def _tune_on(self) -> None:
        lead, edit = "Report on the other rows, and choose the cutoff on those where", self._session.edit
        self._pick_value("Choose the cutoff on some rows", lead, lambda *pair: edit(choices.TUNE_ON.to(pair)))

    def _assumptions(self) -> None:
        if state := self._session.state:
            Assumptions(self._window, self._session, state).open()

    def _serve(self, request: str, subject: object) -> None:
        handlers: dict[str, Callable[..., object]] = {
            "open": self.opening.ask,
            "type table": self.opening.type_table,
            "rule": self.exporting.rule,
            "sample": self.opening.open_sample,
            "model files": self.opening.add_predictions,
            "join": self.opening.add_outcomes,
            "import options": self.opening.import_options,
            "export chart": self.exporting.charts,
            "copy chart": self.exporting.copy_chart,
            "add to report": self.reporting.add,
            "copy main figures": self.reporting.copy_main_figures,
            "export rows": self.exporting.rows,
            "apply fit": self.exporting.apply_fit,
            "tab": self._workspace.open_tab,
            "fill window": self._workspace.stage.fill,
            "roles": self._workspace.roles.show_all,
            "interval level": self._workspace.roles.ask_for_level,
            "pick outcome": self._workspace.roles.offer_outcomes,
            "filter": self._filter,
            "tune on": self._tune_on,
            "reference file": self._referring.ask_for_file,
            "assumptions": self._assumptions,
        }
        handlers[request](*filter(None, [subject]))
