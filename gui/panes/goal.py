"""The search for a goal, and what it found."""

from functools import partial

from PySide6.QtCore import Signal

from core.analysis import deciding, queueing
from core.analysis.study import Study
from core.charts.two_classes import has_both_classes
from core.decisions.goal import (
    Goal,
)
from core.metrics.counts import value
from core.results import sheets
from core.results.results import Results
from core.results.rules import cautions, goals
from core.results.sheet import Sheet
from core.wording import without_flags
from gui.panes.goal_form import GoalForm
from gui.panes.sheet_view import SheetView
from gui.session import Session
from gui.view import View
from gui.widgets import Button, Label, column, configured, holding, row


class GoalPane(View):
    needs_payoffs = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._loaded: Goal | None = None
        find = Button("Find the cutoff", self._find, "find")
        self._tune = Button(
            "Choose on some rows…",
            lambda: session.request("tune on"),
            "tune-on",
            "Choose the cutoff on some rows, and report on the others.",
        )
        self._form = GoalForm(self._tune, find)
        self._form.chosen.connect(self._find)
        self._form.wants_capacity.connect(self._turn_to_capacity)
        self._verdict, self._spread = Label(wrap=True), Label(wrap=True, muted=True)
        self._verdict.setObjectName("goal-verdict")
        self._use = Button("Use this cutoff", lambda: session.decide(deciding.at_found), "use-found")
        self._expected = SheetView("expected", fitted=True)
        self._caution = configured(Label(wrap=True), objectName="floor-caution")
        self._hold = Button("Make it hold", self._make_it_hold, "make-it-hold", "Searches again with 95% confidence.")
        self._outlook = holding(column(row((self._caution, 1), self._hold), self._expected, self._spread, spacing=5))
        self.setLayout(
            column(
                self._form,
                row((self._verdict, 1), self._use),
                self._outlook,
                margin=10,
                spacing=5,
            )
        )
        self.clear()

    def applies(self, study: Study) -> object:
        return has_both_classes(study) and not study.model.capacity

    def _turn_to_capacity(self) -> None:
        if study := self.session.study:
            self.session.edit(partial(queueing.with_daily_top, study=study))

    def _find(self) -> None:
        goal, study = self._form.goal, self.session.study
        if goal.maximize == value.key and study and not study.analysis.scenario.payoffs:
            self.needs_payoffs.emit()
            self.session.announced.emit("Say what each kind of case earns, and then find the cutoff under Goal.")
        else:
            self.session.decide(partial(deciding.searched, goal=goal, or_nearest=False), "Searching")

    def _make_it_hold(self) -> None:
        if self._loaded and (goal := cautions.with_confidence(self._loaded)):
            self.session.decide(partial(deciding.searched, goal=goal, or_nearest=False), "Searching")

    def forget(self) -> None:
        self._loaded = None
        self._form.reset()

    def clear(self) -> None:
        self._verdict.clear()
        self._spread.clear()
        self._expected.show_sheet(None)
        self._caution.hide()
        self._hold.hide()

    def rebuild(self, study: Study) -> None:
        goal, model = study.analysis.goal, study.model
        self._form.name_figures()
        if goal and goal != self._loaded:
            self._form.show_goal(goal)
        self._loaded = goal
        self._tune.setVisible(bool(goal or study.analysis.scenario.tune_on))
        if not (model.decision and (found := model.decision.search)):
            return
        self._verdict.setText(goals.goal_verdict(study, model))
        self._use.setText("Go back to this cutoff" if found.met else "Use the nearest")

        def outlook() -> tuple[Sheet | None, str, str, str]:
            expected, is_held_out = Results(study).expected(model), bool(study.analysis.scenario.tune_on)
            return (
                sheets.expectation_sheet(expected, model, is_held_out) if expected else None,
                goals.spread_text(expected, model) if expected else "",
                cautions.floor_caution(study, model),
                cautions.held_out_verdict(study, model),
            )

        def show(parts: tuple[Sheet | None, str, str, str]) -> None:
            sheet, spread, caution, held_out = parts
            self._expected.show_sheet(sheet)
            self._spread.setText(spread)
            self._caution.setText(without_flags(caution))
            self._caution.setVisible(bool(caution))
            self._hold.setVisible(bool(caution and goal and cautions.with_confidence(goal) and model.tuning.counted))
            self._verdict.setText(f"{held_out} {goals.goal_verdict(study, model)}".strip())

        if not study.search_here(model):
            self._spread.setText("The cutoff stays where it is. Press Find the cutoff to search here.")
        elif found.met:
            self._spread.setText("Working out what to expect on new data…")
            self.prepare(None, outlook, show)

    def follow(self, study: Study) -> None:
        searches = ((model.cutoff_rule, model.decision and model.decision.search) for model in study.models)
        is_elsewhere = any(found and found.rule != rule for rule, found in searches)
        # What to expect is true of the cutoff that was found, and of no other.
        here = study.search_here(study.model)
        self._outlook.setVisible(here is None or here.rule == study.model.cutoff_rule)
        self._use.setVisible(is_elsewhere and bool(self._verdict.text()))
