"""What to fit: the outcome, the predictors, and the split."""

from PySide6.QtWidgets import QWidget

from core.derived.fit import Recipe
from core.derived.terms import HIGHEST_POWER, Function, power_text, product_text
from gui.number_box import NumberBox, count_box
from gui.panes.tick_list import TickList
from gui.session import Session
from gui.widgets import STRETCH, Button, Label, Picker, column, row

POWER_NAMES = {2: "squared", 3: "cubed"}
FUNCTIONS = {"logarithm": Function.LOG, "categories": Function.CATEGORY}


class FitForm(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._columns: list[str] = []
        self._extra: list[str] = []
        self._outcome = Picker("fit-outcome", lambda _: self._offer_terms())
        self._outcome.setPlaceholderText("Pick a column…")
        self._terms = TickList("fit-terms")
        self._terms.ticked_changed.connect(self._update_button)
        self._first, self._second = Picker("term-first", letters=4), Picker("term-second", letters=4)
        self._share = NumberBox("test-share", 0, 95)
        self._seed = count_box("seed", 0, 2**32 - 1)
        self._fit = Button("Fit", self._start, "fit", "Numbers get least squares, and two classes a logistic fit.")
        add = Button("Add", self._add_term, "add-term", "Adds this term to the predictors.")
        self.setLayout(
            column(
                row(Label("Predict", bold=True), (self._outcome, 1), Label("from", bold=True)),
                (self._terms, 1),
                row((self._first, 1), (self._second, 1), add, spacing=4),
                row("Test share", self._share, "Seed", self._seed, STRETCH, spacing=4),
                self._fit,
                margin=8,
                spacing=5,
            )
        )
        self._show_split(Recipe("", ()))
        session.leaving.connect(self._forget)
        session.changed.connect(self._show)
        self._show()

    def _forget(self) -> None:
        self._columns = []
        self._first.choose(None)
        self._second.choose(None)

    def _show_split(self, recipe: Recipe) -> None:
        self._share.show_number(recipe.test_size)
        self._seed.show_number(recipe.seed)

    def _show(self) -> None:
        state, study = self._session.state, self._session.study
        if state is None or state.source.joined.names == self._columns:
            return
        self._columns = state.source.joined.names
        recipe = state.analysis.fits[-1] if state.analysis.fits else Recipe((study and study.roles.actual) or "", ())
        if not state.analysis.fits and (sample := state.sample) and sample.outcome:
            recipe = Recipe(sample.outcome, sample.terms)
        self._extra = [term for term in recipe.terms if term not in self._columns]
        self._terms.offer(recipe.terms, recipe.terms)
        self._show_split(recipe)
        self._outcome.offer_names(self._columns, recipe.actual)
        self._offer_terms()

    def _offer_terms(self, also_ticked: tuple[str, ...] = ()) -> None:
        predictors = [name for name in self._columns if name != self._outcome.value]
        self._terms.offer([*predictors, *self._extra], {*self._terms.ticked, *also_ticked})
        self._first.offer_names(predictors, self._first.value if self._first.value in predictors else None)
        self._first.setPlaceholderText("Column")
        powers = [(POWER_NAMES.get(n, f"to the power {n}"), power_text("", n)) for n in range(2, HIGHEST_POWER + 1)]
        products = [(f"× {name}", product_text("", name)) for name in predictors]
        offered = [*powers[:2], *((text, one.value) for text, one in FUNCTIONS.items()), *products, *powers[2:]]
        self._second.offer(offered, self._second.value or powers[0][1])
        self._update_button()

    def _update_button(self) -> None:
        self._fit.setEnabled(bool(self._outcome.value and self._terms.ticked))

    def _add_term(self) -> None:
        first, second = self._first.value, self._second.value
        if first is None or second is None:
            self._first.showPopup()
            return
        is_function = second in FUNCTIONS.values()
        term = Function(second).text(first) if is_function else first + second
        self._extra = list(dict.fromkeys((*self._extra, term)))
        if is_function:  # It takes the place of the plain column.
            self._terms.offer(self._terms.names, set(self._terms.ticked) - {first})
        self._offer_terms((term,))
        self._terms.scrollToBottom()

    def _start(self) -> None:
        study, outcome = self._session.study, self._outcome.value
        positive = study.roles.positive if study and study.roles.actual == outcome else None
        self._session.fit(
            Recipe(outcome, tuple(self._terms.ticked), self._share.number, int(self._seed.number), positive or None)
        )
