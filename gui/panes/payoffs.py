"""What each decision earns or costs."""

from functools import partial

from PySide6.QtWidgets import QComboBox, QGridLayout

from core.analysis import choices, fitting
from core.analysis.study import Study
from core.evaluation.confusion import Cell
from core.evaluation.payoffs import formulas_of
from core.problems import InputError
from core.results.rules.money import CELL_WORDS, has_stakes, ranking_verdict, value_verdict
from core.wording import capitalised
from gui.session import Session
from gui.view import View
from gui.widgets import (
    STRETCH,
    Button,
    Caption,
    Label,
    column,
    configured,
    holding,
    pass_shortcuts_on,
    pass_wheel_on,
    row,
    tip,
)

COLUMNS_OFFERED = 60
PAYOFFS_ABOUT = "What each kind of case earns: a number, or a column of the file. A cost is negative."
PAYOFF_HINT = "A number, a column, or a column times a number, plus or minus a number: -5, amount-5 or 0.8*amount."
RANK_ABOUT = "Puts a likely large case before a certain small one."
RANK_HINT = (
    "Adds a model whose score is how much more a row should earn flagged than left alone. "
    "It needs probabilities, so plain scores are recalibrated first."
)


class PayoffsPane(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        grid = configured(QGridLayout(), verticalSpacing=4)
        self._payoffs: dict[str, QComboBox] = {}
        self._loaded: object = None
        for cell in Cell:
            box = self._payoffs[cell.key] = configured(QComboBox(), objectName=f"payoff-{cell.key}", editable=True)
            box.setAccessibleName(f"Payoff of a {cell.label.lower()}")
            box.setToolTip(tip(PAYOFF_HINT))
            box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            box.setMinimumContentsLength(6)
            pass_wheel_on(box)
            box.activated.connect(self._set_payoffs)
            if editor := box.lineEdit():
                editor.setPlaceholderText("0")
                pass_shortcuts_on(box, editor)
                editor.editingFinished.connect(self._set_payoffs)
            name = Label(f"{capitalised(CELL_WORDS[cell])} ({cell.name})")
            grid.addWidget(configured(name, toolTip=tip(cell.label)), cell, 0)
            grid.addWidget(box, cell, 1)
        grid.setColumnStretch(1, 1)
        self._total = configured(Caption(lines=3, muted=False), objectName="total-value")
        self._problem = configured(Label(wrap=True, bold=True), objectName="payoff-problem", visible=False)
        self._rank = Button("Rank by expected value", self._add_ranking, "rank-by-value", RANK_HINT)
        self._unrank = Button("Stop ranking by value", self._drop_ranking, "remove-ranking")
        self._gain = configured(Caption(lines=2, muted=False), objectName="ranking-gain")
        self._ranking = holding(column(row(self._rank, self._unrank, STRETCH), self._gain))
        about = Label(PAYOFFS_ABOUT, muted=True, wrap=True)
        self.setLayout(column(about, grid, self._problem, self._total, self._ranking, STRETCH, margin=10, spacing=5))
        session.unchanged.connect(self._revert)

    def applies(self, study: Study) -> object:
        return has_stakes(study)

    def forget(self) -> None:
        self._loaded = None
        for box in self._payoffs.values():
            box.clear()

    def _revert(self) -> None:
        """After a refusal. What is being typed in a box stays if the analysis took the rest."""
        study = self.session.study
        if study and self._loaded != (study.analysis.scenario.payoffs, study.source.table.names):
            self._loaded = None
        self.refresh()

    def rebuild(self, study: Study) -> None:
        scenario, names = study.analysis.scenario, study.source.table.names
        self._ranking.setVisible(bool(scenario.payoffs and study.scored))
        self._rank.setVisible(not study.model.valued)
        self._unrank.setVisible(bool(study.model.valued))
        if self._loaded == (scenario.payoffs, names):
            return
        self._loaded = scenario.payoffs, names
        self._complain("")
        numeric = [one.name for one in study.source.table.columns[:COLUMNS_OFFERED] if one.is_numeric]
        for key, box in self._payoffs.items():
            box.clear()
            box.addItems([*numeric, *(f"-{name}" for name in numeric)])
            box.setCurrentIndex(-1)
            box.setEditText(dict(scenario.payoffs).get(key, ""))

    def follow(self, study: Study) -> None:
        self._total.setText(value_verdict(study.model) if study.model.binary.payoffs else "")
        self._gain.setText(ranking_verdict(study) if study.model.valued else RANK_ABOUT)

    def _complain(self, problem: str) -> None:
        self._problem.setText(problem)
        self._problem.setVisible(bool(problem))
        self._total.setVisible(not problem)

    def _set_payoffs(self) -> None:
        """What can't be read is explained under the boxes, and stays there to be corrected."""
        if not (study := self.session.study):
            return
        payoffs = tuple((key, text) for key, box in self._payoffs.items() if (text := box.currentText().strip()))
        try:
            formulas_of(payoffs, study.table)
        except InputError as error:
            self._complain(str(error))
            return
        self._complain("")
        # What the user is typing in the next box must outlast the answer to this one.
        self._loaded = payoffs, study.source.table.names
        self.session.edit(choices.PAYOFFS.to(payoffs))

    def _add_ranking(self) -> None:
        if study := self.session.study:
            self.session.edit(partial(fitting.with_valuation, study=study, model=study.model.columns), "Ranking")

    def _drop_ranking(self) -> None:
        if (study := self.session.study) and (valued := study.model.valued):
            self.session.edit(partial(fitting.without_derived, made=valued))
