"""The kinds of row on which the model does worst, and the columns that were searched for them."""

from collections.abc import Callable

from core.analysis.study import Study
from core.comparison.weak_spots import Followed, WeakSpots
from core.results.segments.figures import telling_key
from core.results.segments.weak_spots import (
    InSpot,
    columns_sheet,
    search_text,
    weak_spots_of,
    weak_spots_sheet,
    weak_spots_verdict,
)
from core.results.sheet import Sheet
from gui.panes.sheet_view import SheetView
from gui.session import Session
from gui.view import View
from gui.widgets import Label, column, holding, row, tip

SEARCHING = "Searching every column and pair of columns for weak spots…"


def _searched(study: Study) -> tuple[Followed, Sheet]:
    return Followed(weak_spots_of(study), study.model), columns_sheet(study)


class WeakSpotsPane(View):
    """While the cutoff moves, the spots that were found follow it. Once it rests, the search is made again."""

    def __init__(
        self, session: Session, say: Callable[[str], None], break_down: Callable[[str, str | None], None]
    ) -> None:
        super().__init__(session)
        self._say, self._break_down = say, break_down
        self._followed: Followed | None = None
        self._table, self._columns = SheetView("weak-spots", pickable=True), SheetView("searched", pickable=True)
        self._table.picked.connect(self._show_rows)
        self._columns.enough_rows = 9
        self._columns.picked.connect(self._open_column)
        self._spots = holding(
            column(
                Label("Weak spots, the worst first. Click one to see its rows.", muted=True),
                (self._table, 1),
                spacing=2,
            )
        )
        self._others = holding(
            column(Label("Click a column to see its segments.", muted=True), (self._columns, 1), spacing=2)
        )
        self.setLayout(row((self._spots, 74), (self._others, 26), margin=8, spacing=16))
        session.shown_changed.connect(self._mark)

    def applies(self, study: Study) -> object:
        return not study.segments

    def clear(self) -> None:
        self._followed = None
        for part in (self._spots, self._others):
            part.hide()

    def follow(self, study: Study) -> None:
        if self._followed and self._followed.found.spots:
            self._show(self._followed.under(study.model), study)
        else:
            self._say(SEARCHING)

    def settle(self, study: Study) -> None:
        def done(result: tuple[Followed, Sheet]) -> None:
            self._followed, columns = result
            self._columns.show_sheet(columns)
            self._others.setVisible(bool(columns.entries))
            self._show(self._followed.found, study)
            self._mark()

        self.refine(lambda: _searched(study), done)

    def _show(self, found: WeakSpots, study: Study) -> None:
        self._say(weak_spots_verdict(found, study))
        self._table.show_sheet(weak_spots_sheet(found, study))
        self._spots.setVisible(bool(found.spots))
        self.setToolTip(tip(search_text(found, study)))

    def _mark(self) -> None:
        spots = self._followed.found.spots if self._followed else ()
        self._table.marked = tuple(at for at, one in enumerate(spots) if InSpot(one.where) == self.session.shown)
        self._table.viewport().update()

    def _open_column(self, place: int) -> None:
        if self._followed and (study := self.session.study):
            name = self._columns.sheet.rows[place][0]
            self._break_down(name, telling_key(self._followed.found, name, study))

    def _show_rows(self, place: int) -> None:
        if self._followed:
            self.session.show_rows(InSpot(self._followed.found.spots[place].where))
