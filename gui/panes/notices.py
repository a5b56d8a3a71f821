"""What must stay in view: filters as chips, and notices that each offer a way to act."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from core.analysis import choices, deciding, edits, fitting
from core.charts.inks import BLUE, ORANGE
from core.decisions.goal import Goal
from core.evaluation.scope import IS_NOT, is_negated
from core.metrics.counts import balanced_accuracy
from core.results.note import Note, Remedy
from core.results.notes import goal_notes
from core.roles.roles import ModelColumns
from core.wording import joined, shortened, without_flags
from gui import theme
from gui.session import Session
from gui.widgets import STRETCH, Button, Label, column, emptied, holding, literal, row

MOST_NOTICES = 3
RESTORED = "Your earlier choices for this file are back"

Action = tuple[str, Callable[[], object]]


class Notice(QWidget):
    def __init__(self, note: Note, action: Action | None, dismiss: Callable[[], object]) -> None:
        super().__init__()
        self.setObjectName("notice")
        self._label, self._ink = Label(wrap=True), BLUE
        buttons = [Button(*action), Button("Hide", dismiss)] if action else [Button("Hide", dismiss)]
        self.setLayout(row((self._label, 1), *buttons, margin=3))
        self.setContentsMargins(6, 0, 0, 0)
        self.show_note(note)

    def show_note(self, note: Note) -> None:
        if (text := without_flags(note.text)) != self._label.text():
            self._ink = ORANGE if note.urgent else BLUE
            self._label.setText(text)
            self.setAccessibleName(text)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour(self._ink, 0.2))
            painter.drawRoundedRect(QRectF(self.rect()), 4, 4)


class Notices(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._hidden: set[str] = set()
        self._goal_notes: list[Note] = []
        self._of_the_goal: dict[int, Notice] = {}
        self._list = column(spacing=4)
        self.setLayout(self._list)
        self.hide()
        session.changed.connect(self._show)
        session.moved.connect(self._follow)
        session.settled.connect(self._settle)
        session.leaving.connect(self._hidden.clear)
        session.file_changed.connect(self._tell_of_change)

    def _tell_of_change(self) -> None:
        self._hidden.discard(self._session.disk_notice)
        self._show()

    def _dismiss(self, text: str) -> None:
        self._hidden.add(text)
        self._show()

    def _flip(self, model: ModelColumns) -> None:
        self._session.edit(choices.DIRECTIONS.to_entry(model.name, not model.lower_is_positive))

    def _chips(self) -> list[QWidget]:
        assert self._session.state
        scenario, edit, chips = self._session.state.analysis.scenario, self._session.edit, list[QWidget]()

        def add(text: str, remove: Callable[[], object]) -> None:
            chips.append(Button(literal(f"{shortened(text, 50)}  ✕"), remove, "chip", f"{text}\nClick to remove."))
            chips[-1].setMinimumWidth(60)

        # The switch beside the tabs stands for the filter on the training rows of the fit in focus.
        fit = self._session.study and self._session.study.model.fit
        switched = fit and fit.test and (fit.columns[1].name, fitting.TRAIN)
        for pair in (pair for pair in scenario.where if pair != switched):
            text = (
                f"Without {pair[0]}: {pair[1].removeprefix(IS_NOT)}"
                if is_negated(pair[1])
                else "Only {}: {}".format(*pair)
            )
            add(text, partial(edit, partial(edits.without_filter, pair=pair)))
        if scenario.tune_on:
            add(
                "Set aside to find the cutoff: {} {}".format(*scenario.tune_on),
                partial(edit, choices.TUNE_ON.to(None)),
            )
        return chips

    def _action(self, note: Note) -> Action | None:
        session = self._session
        if note.remedy is Remedy.FLIP and note.model:
            return "Flip the direction", partial(self._flip, note.model)
        if note.remedy is Remedy.READING:
            return "Import options…", partial(session.request, "import options")
        if note.remedy in (Remedy.RUNS, Remedy.TARGETS):
            return "Show them all", partial(self._go_to, note.remedy.name.title(), note)
        if note.remedy is Remedy.SEARCH and session.study and session.study.has_outcomes:
            return "Find the cutoff again", self._search_again
        if note.remedy is Remedy.FIND:
            return "Find the best balance", partial(self._search, Goal(balanced_accuracy.key))
        if note.remedy is Remedy.REFERENCE:
            return "Pick another…", partial(session.request, "reference file")
        if note.remedy is Remedy.CLUSTER:
            return "Group the rows by it", partial(session.edit, choices.CLUSTER.to(note.column))
        if note.remedy is Remedy.SERIES:
            return "Show each one", partial(self._show_segments, note)
        if note.remedy is Remedy.RECALIBRATE and session.study and note.model:
            again = partial(fitting.with_valuation, study=session.study, model=note.model)
            return "Recalibrate", partial(session.edit, again, "Recalibrating")
        if note.remedy is Remedy.REFIT and session.study and session.study.has_outcomes:
            return "Fit again on this file", partial(session.edit, fitting.refitted, "Fitting")
        return None

    def _go_to(self, tab: str, note: Note) -> None:
        """A notice has done its job once the user has gone where it points."""
        self._dismiss(note.text)
        self._session.request("tab", tab)

    def _show_segments(self, note: Note) -> None:
        self._session.edit(choices.SEGMENT.to(note.column))
        self._go_to("Segments", note)

    def _search_again(self) -> None:
        if self._session.study and (goal := self._session.study.analysis.goal):
            self._search(goal)

    def _search(self, goal: Goal) -> None:
        self._session.decide(partial(deciding.searched, goal=goal, or_nearest=False), "Searching")
        self._session.request("tab", "Cutoff")

    def _notices(self) -> list[tuple[Note, Action | None]]:
        """The urgent ones, and then one of the others at a time. What was assumed has them all."""
        state, session = self._session.state, self._session
        assert state
        analysis, notices = state.analysis, list[tuple[Note, Action | None]]()
        if session.disk_notice:
            reload = ("Reload", session.reload) if analysis.file.exists() else None
            notices.append((Note(session.disk_notice, urgent=True), reload))
        if state.standing.restored:
            others = joined(path.name for path in analysis.own_inputs[1:])
            text = f"{RESTORED}, with {others} joined to it." if others else f"{RESTORED}."
            notices.append((Note(text), ("Start afresh", session.start_afresh)))
        if earlier := state.on_offer:
            text = f"{earlier.data_name} has the same columns as this file. Its rule is not in use here."
            notices.append((Note(text), ("Keep its rule", partial(session.apply_to, analysis.file, True, earlier))))
        notes = [note for note in (*self._goal_notes, *state.notes) if note.urgent or note.shown]
        # Whoever pressed Reload knows that the data has changed, and the chip of the reference names that file.
        is_known = state.standing.reloaded or (analysis.reference and analysis.reference.name == analysis.carried_from)
        notices += [(note, self._action(note)) for note in notes if not (is_known and note.remedy is Remedy.OTHER_DATA)]
        guesses = [note.text for note in state.notes if note.remedy is Remedy.ROLES and not note.routine]
        if (sample := state.sample) and sample.story:
            notices.append((Note(sample.story), None))
        if guesses and state.study and state.study.has_outcomes:
            notices.append((Note(" ".join(guesses[:2])), ("Review…", lambda: session.request("assumptions"))))
        left = [one for one in notices if one[0].text not in self._hidden]
        urgent, calm = ([one for one in left if one[0].urgent == is_urgent] for is_urgent in (True, False))
        return [*urgent, *calm[:1]][:MOST_NOTICES]

    def _show(self) -> None:
        emptied(self._list)
        if chips := self._chips():
            self._list.addWidget(holding(row(*chips, STRETCH)))
        self._goal_notes, self._of_the_goal = goal_notes(self._session.study) if self._session.study else [], {}
        for note, action in self._notices():
            notice = Notice(note, action, partial(self._dismiss, note.text))
            self._list.addWidget(notice)
            if note in self._goal_notes:
                self._of_the_goal[self._goal_notes.index(note)] = notice
        self.setVisible(self._list.count() > 0)

    def _follow(self) -> None:
        """Only the words change in the middle of a drag, so that the slider stays under the pointer."""
        if self._of_the_goal and self._session.study:
            notes = goal_notes(self._session.study)
            for place, notice in self._of_the_goal.items() if len(notes) == len(self._goal_notes) else ():
                notice.show_note(notes[place])

    def _settle(self) -> None:
        if self._session.study and goal_notes(self._session.study) != self._goal_notes:
            self._show()
