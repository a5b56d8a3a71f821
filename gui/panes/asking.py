"""Every question about a file on one page, with the best guesses filled in and a preview of what they come to."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QAbstractButton, QComboBox, QWidget

from core.analysis.asking import Answer, revised, with_answers
from core.analysis.proposal import Entry, Proposal, proposed
from core.analysis.study import Study
from core.problems import InputError
from core.results.note import Note
from core.results.notes import assumptions
from gui.panes.answers import AnswerForm, OneClick, Texts
from gui.panes.preview import Glimpse, Preview, glimpse_of
from gui.session import Session
from gui.state import State
from gui.widgets import STRETCH, Label, column, emptied, holding, row, scrolling


@dataclass(frozen=True)
class Worked:
    proposal: Proposal
    glimpse: Glimpse
    notes: Sequence[Note]


def _work_out(state: State, given: Sequence[Answer]) -> Worked:
    proposal = proposed(state.analysis, state.source, given, state.study)
    notes = assumptions(proposal.result) if isinstance(proposal.result, Study) else state.notes
    asked = [entry.answer.topic for entry in proposal.open_entries]
    return Worked(proposal, glimpse_of(proposal.previewed, asked), notes)


class AskingPane(QWidget):
    """Nothing changes until `confirm`, which is one step of Undo. `worked_out` brings each new `Worked`.

    `below` goes under the questions, and `footer` stays in view beneath them. With `one_click`, a single simple
    question gets buttons that also confirm.
    """

    worked_out = Signal(object)
    confirmed = Signal()

    def __init__(self, session: Session, below: Sequence[QWidget], footer: Sequence[QWidget], one_click: bool) -> None:
        super().__init__()
        self._session, self._may_be_one_click = session, one_click
        self._state: State | None = None
        self._proposal: Proposal | None = None
        self._answers: Sequence[Answer] = ()
        self._wanted: Sequence[Answer] = ()
        self._seen: set[object] = set()
        self._is_confirming = self._has_lost_focus = False
        self._asked: object = None
        self.one_click: OneClick | None = None

        self._single, self._form, self._preview = column(), AnswerForm(), Preview()
        self._form.picked.connect(self.change)
        self._lead, self._unlisted = Label(wrap=True, muted=True), Label(wrap=True, muted=True)
        questions = holding(column(self._single, self._lead, self._form, self._unlisted, *below, STRETCH, spacing=4))
        questions.setContentsMargins(0, 0, 8, 0)
        self._after = [*below, *footer]
        self.setLayout(row((column((scrolling(questions), 1), *footer), 11), (self._preview, 9), spacing=16))

    def start(self, state: State | None) -> None:
        """None lets go of the file."""
        self._session.jobs.cancel(self)
        self._state, self._proposal, self._answers, self._is_confirming = state, None, (), False
        self._drop_buttons()
        self._form.show_entries(())
        self._unlisted.hide()
        self._lead.setText("Looking at the columns…")
        self._preview.show_glimpse(Glimpse(""))
        if state:
            self._want(())

    def focus_first(self) -> None:
        for widget in [self.one_click] if self.one_click else self._form.pickers[:1]:
            widget.setFocus()

    def change(self, entry: Entry, texts: Texts) -> None:
        self._is_confirming = False
        self._drop_buttons()
        self._answers = revised(self._answers, entry.answer, texts)
        self._want(self._answers)

    def choose(self, entry: Entry, texts: Texts) -> None:
        """Changes an answer and confirms it."""
        self._answers = revised(self._answers, entry.answer, texts)
        self._is_confirming = True
        self._want(self._answers)

    def confirm(self) -> None:
        """Waits for a preview that is under way, since that may bring a question that the user has not seen."""
        self._is_confirming = self._state is not None
        if self._proposal and not self._session.jobs.is_running(self):
            self._finish(self._proposal)

    def _consider(self, entry: Entry, texts: Texts) -> None:
        if self.one_click and not self._is_confirming:
            self._want(revised(self._answers, entry.answer, texts))

    def _want(self, given: Sequence[Answer]) -> None:
        """One at a time, so that quick changes on a large file don't pile up."""
        self._wanted = given
        self._preview.show_waiting()
        if self._state and not self._session.jobs.is_running(self):
            work = partial(_work_out, self._state, given)
            self._session.jobs.run(self, work, partial(self._arrive, given), refused=self._refuse)

    def _refuse(self, error: InputError) -> None:
        self._is_confirming, self._proposal = False, None
        self._preview.show_glimpse(glimpse_of(error))

    def _arrive(self, given: Sequence[Answer], worked: Worked) -> None:
        if given is not self._wanted:
            self._want(self._wanted)
            return
        proposal, is_first = worked.proposal, not self._answers
        self._proposal = proposal
        if self._is_confirming and self._finish(proposal):
            self._preview.show_glimpse(worked.glimpse)
            return
        if is_first and self._may_be_one_click and OneClick.suits(proposal.open_entries):
            self._add_buttons(proposal.open_entries[0])
        if is_first or not self.one_click:  # An answer that is only pointed at changes no other.
            self._answers = proposal.answers
            self._seen = {entry.answer.key for entry in proposal.open_entries}
        self._show_entries(proposal)
        if self._has_lost_focus and not self.one_click:
            self._has_lost_focus = False
            self.focus_first()
        self._preview.show_glimpse(worked.glimpse, self.one_click.in_view.label if self.one_click else "")
        self.worked_out.emit(worked)

    def _finish(self, proposal: Proposal) -> bool:
        assert self._state
        self._is_confirming, table = False, self._state.source.table
        has_news = any(entry.answer.key not in self._seen for entry in proposal.open_entries)
        if has_news or not isinstance(proposal.result, Study):
            self._drop_buttons()
            return False
        self._session.edit(partial(with_answers, answers=proposal.given, table=table))
        self.confirmed.emit()
        return True

    def _add_buttons(self, entry: Entry) -> None:
        self.one_click, self._asked = OneClick(entry), entry.answer.key
        self.one_click.considered.connect(partial(self._consider, entry))
        self.one_click.chosen.connect(partial(self.choose, entry))
        self.one_click.other_picked.connect(partial(self.change, entry))
        self._single.addWidget(self.one_click)

    def _drop_buttons(self) -> None:
        self._has_lost_focus = bool(self.one_click and self.one_click.isAncestorOf(self.window().focusWidget()))
        self.one_click = None
        emptied(self._single)

    def _show_entries(self, proposal: Proposal) -> None:
        if self.one_click:
            lead = "The rest, which you can change too:"
        elif proposal.open_entries:
            lead = "Sugarcube had to guess at the questions in bold. Check the answers against the preview."
        else:
            lead = "Change any answer, and the others and the preview follow."
        self._lead.setText(lead)
        self._form.show_entries(
            [one for one in proposal.entries if not self.one_click or one.answer.key != self._asked]
        )
        self._unlisted.setText(f"{proposal.unlisted:,} more are too many to list, and keep their best guesses.")
        self._unlisted.setVisible(proposal.unlisted > 0)
        # New widgets would otherwise come last in the order of the Tab key.
        buttons = self.one_click.findChildren(QWidget) if self.one_click else []
        stops = [one for one in buttons if isinstance(one, QAbstractButton | QComboBox)]
        stops += self._form.pickers
        stops += [one for part in self._after for one in part.findChildren(QAbstractButton)]
        for before, after in pairwise(stops):
            QWidget.setTabOrder(before, after)
