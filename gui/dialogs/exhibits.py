"""Adds views to the report, and lists those that it has."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QPlainTextEdit, QWidget

from core.analysis.analysis import Exhibit
from core.analysis.exhibits import with_exhibit_moved, with_exhibit_replaced
from core.report.views import ViewKind, title_of
from gui.dialogs.basic import Dialog
from gui.panes.tick_list import TickList
from gui.session import Session
from gui.widgets import Button, Label, column, configured, row, tip

KEPT = "It keeps the models, cutoffs and filters that it has now, and is saved with the analysis."


class ExhibitForm(Dialog):
    """`chosen` gets the names of the ticked views, the title and the comment. Without `kinds`, it edits one."""

    def __init__(
        self,
        parent: QWidget,
        kinds: Sequence[ViewKind],
        title: str,
        comment: str,
        chosen: Callable[[tuple[str, ...], str, str], object],
    ) -> None:
        super().__init__(parent, "Add to the report" if kinds else "Edit the view")
        self._names = {title_of(kind.name): kind.name for kind in kinds}
        self._title = configured(QLineEdit(title), objectName="exhibit-title", accessibleName="Title", maxLength=200)
        self._comment = configured(
            QPlainTextEdit(comment), objectName="exhibit-comment", accessibleName="Comment", tabChangesFocus=True
        )
        self._comment.setPlaceholderText("What should the reader take from it?")
        self._views = TickList("exhibit-views")
        self._views.offer(self._names, self._names)
        self._views.setFixedHeight((self._views.sizeHintForRow(0) + 2) * len(kinds) + 6)
        parts = column("Title", self._title, "Comment", (self._comment, 1), spacing=4)
        more = (self._views, Label(KEPT, muted=True, wrap=True)) if kinds else ()
        self.lay_out((parts, 1), *more, confirm="Add" if kinds else "Change")
        self._title.selectAll()
        self._title.textChanged.connect(self._check)
        self._views.ticked_changed.connect(self._check)
        self.accepted.connect(lambda: chosen(self._ticked, self._title.text(), self._comment.toPlainText()))
        self.resize(480, 340)

    @property
    def _ticked(self) -> tuple[str, ...]:
        return tuple(self._names[text] for text in self._views.ticked)

    def _check(self) -> None:
        self.confirm.setEnabled(bool(self._title.text().strip() and (self._ticked or not self._names)))


class ExhibitList(QWidget):
    """Each change is made at once, and is a step of Undo. With no views it is out of sight."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._exhibits, self._place = session, tuple[Exhibit, ...](), 0
        self._list = configured(QListWidget(), objectName="exhibits", accessibleName="Views", wordWrap=True, spacing=3)
        self._list.itemActivated.connect(self._edit)
        self._up = Button("Up", partial(self._move, -1), "exhibit-up")
        self._down = Button("Down", partial(self._move, 1), "exhibit-down")
        buttons = (Button("Edit…", self._edit, "edit-exhibit"), Button("Remove", self._remove, "remove-exhibit"))
        self.setLayout(column("Your own views, which come first", (self._list, 1), row(*buttons, self._up, self._down)))
        self.setMinimumWidth(self.sizeHint().width())
        self._list.currentRowChanged.connect(self._enable)
        session.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        self._exhibits = self._session.state.analysis.exhibits if self._session.state else ()
        self._list.clear()
        for exhibit in self._exhibits:
            item = QListWidgetItem(f"{exhibit.title}\n{' · '.join(map(title_of, exhibit.views))}", self._list)
            item.setToolTip(tip(exhibit.comment))
        self._list.setCurrentRow(min(self._place, len(self._exhibits) - 1))
        if self.parent() or not self._exhibits:  # Without a parent, it would show as a window.
            self.setVisible(bool(self._exhibits))

    def _enable(self) -> None:
        place = self._list.currentRow()
        self._up.setEnabled(place > 0)
        self._down.setEnabled(0 <= place < len(self._exhibits) - 1)

    def _pick(self) -> Exhibit:
        self._place = self._list.currentRow()
        return self._exhibits[self._place]

    def _edit(self) -> None:
        def change(views: tuple[str, ...], title: str, comment: str) -> None:
            new = replace(exhibit, title=title.strip(), comment=comment.strip(), is_outdated=False)
            self._session.edit(partial(with_exhibit_replaced, old=exhibit, new=new))

        exhibit = self._pick()
        ExhibitForm(self, (), exhibit.title, exhibit.comment, change).open()

    def _remove(self) -> None:
        self._session.edit(partial(with_exhibit_replaced, old=self._pick(), new=None))

    def _move(self, step: int) -> None:
        exhibit = self._pick()
        self._place += step
        self._session.edit(partial(with_exhibit_moved, exhibit=exhibit, step=step))
