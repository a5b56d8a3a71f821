"""Pickers for how the table was put into shape. Each is shown only where it could matter."""

from PySide6.QtWidgets import QWidget

from core.analysis import choices
from core.analysis.choice import Choice
from core.roles.roles import NO_COLUMN
from core.shapes.events import UNKNOWN, likely_unmatched
from core.shapes.label_sets import BLANK_MEANINGS, UNKNOWN_LABELS
from core.wording import listed
from gui.session import Session
from gui.widgets import STRETCH, Button, Label, Picker, holding, row, tip


class ShapeFields(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._fields = session, dict[Picker, QWidget]()
        self._models = self._picker(
            "Models named in", choices.MODEL_COLUMN, "For a table with a row for each case and model."
        )
        self._key = self._picker("Cases matched on", choices.KEY, "The column that tells one case from another.")
        self._unmatched = self._picker(
            "Unlisted rows are", choices.UNMATCHED, "The outcome of the rows that the outcomes file does not list."
        )
        self._blanks = self._picker("A blank set is", choices.BLANK_SETS, "Whether it has no labels, or is not known.")
        self._remove = Button(
            "Remove the other files' models", lambda: session.edit(choices.PREDICTIONS_FROM.to(())), "remove-files"
        )
        self.setLayout(row(*self._fields.values(), self._remove, STRETCH, spacing=10))
        session.changed.connect(self._show)
        session.unchanged.connect(self._show)

    def _picker(self, label: str, choice: Choice, hint: str) -> Picker:
        picker = Picker(choice.flag, lambda value: self._session.edit(choice.to(value)), 13)
        self._fields[picker] = holding(row(Label(label), (picker, 1), spacing=5))
        self._fields[picker].setToolTip(tip(hint))
        return picker

    def _show(self) -> None:
        state = self._session.state
        assert state
        analysis, source = state.analysis, state.source
        names, layout = source.file.names, source.layout
        self._models.offer_names(names, layout.model_column or NO_COLUMN, [("(no column)", NO_COLUMN)])
        guessed = " and ".join(layout.long.keys) if layout.long else layout.file_key
        keys = list(dict.fromkeys([*names, *filter(None, [analysis.key])]))
        self._key.offer_names(keys, analysis.key, [] if analysis.outcomes else [(f"({guessed or 'order'})", None)])
        self._fields[self._key].setVisible(bool(layout.long or analysis.more_predictions or analysis.outcomes))
        self._fields[self._unmatched].setVisible(source.outcomes is not None)
        if source.outcomes:
            likely = likely_unmatched(source.outcome)
            options = dict.fromkeys([UNKNOWN, *likely, analysis.unmatched or UNKNOWN])
            self._unmatched.offer_names(options, analysis.unmatched or UNKNOWN)
        self._fields[self._blanks].setVisible(layout.label_sets is not None)
        self._blanks.offer_names(BLANK_MEANINGS, analysis.blank_sets or UNKNOWN_LABELS)
        self._remove.setVisible(bool(analysis.more_predictions))
        self._remove.setToolTip(tip(listed(path.name for path in analysis.more_predictions)))
