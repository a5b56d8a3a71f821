"""Makes the recalibrations that an analysis lacks, and applies them. Each adds a model after its original."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

import numpy as np

from core.analysis.analysis import Analysis
from core.derived.equation import Predictions
from core.derived.recalibration import (
    Method,
    Origin,
    Recalibrated,
    Recalibration,
    TrainingRows,
    digest_of,
    rising_scores,
)
from core.evaluation.base import LEFT_OUT
from core.evaluation.binary import Binary
from core.evaluation.predictions import unscoped
from core.evaluation.prepare import Prepared, Scenario
from core.evaluation.scope import splits
from core.problems import InputError
from core.reading.table import Table, unique_names
from core.roles.roles import ModelColumns, Roles, Task
from core.wording import Advice, listed, quoted

_WITHOUT_CROSS_FITTING = f" {Advice.SET_ASIDE} (--tune-on)."


def _scored(roles: Roles) -> dict[str, ModelColumns]:
    return {model.name: model for model in roles.models if roles.task is Task.BINARY and model.score}


def name_for(model: str, method: Method, table: Table) -> str:
    """What tells it from its original comes first, since long names are cut short."""
    return unique_names([f"{method.title()} recalibration of {model}"], table.names)[0]


def _spelled_out(recipes: Sequence[Recalibration], roles: Roles, table: Table) -> list[Recalibration]:
    """Each with its model and its name. Asking for one that is already there changes nothing."""
    found: dict[tuple[str | None, Method], Recalibration] = {}
    scored = _scored(roles)
    for recipe in recipes:
        if recipe.name:
            found[recipe.model, recipe.method] = recipe
            continue
        if not scored:
            raise InputError("Recalibrating needs scores for two classes. Pick a score, and a class (--positive).")
        if recipe.model and recipe.model not in scored:
            raise InputError(f"There is no model {quoted(recipe.model)} to recalibrate. Pick among {listed(scored)}.")
        for model in [recipe.model] if recipe.model else scored:
            name = name_for(model, recipe.method, table)
            found.setdefault((model, recipe.method), Recalibration(recipe.method, model, name))
    return list(found.values())


def _reading(roles: Roles) -> tuple[bool, bool]:
    return roles.models[0].scale.is_probability, roles.models[0].lower_is_positive


def _meaning(roles: Roles) -> tuple[object, ...]:
    """All that a curve and its folds rest on, besides the rows."""
    rows = (roles.weight, roles.weights_are_counts, roles.cluster, roles.time)
    return roles.actual, roles.positive, roles.negative, rows, _reading(roles), roles.models[0].scale


def _suits_other_data(then: Roles, now: Roles) -> bool:
    """Other data may spell the classes otherwise, but its scores must mean what they did."""
    return _reading(then) == _reading(now) and (then.positive == now.positive or then.positive not in now.classes)


@contextmanager
def _explained(recipe: Recalibration, what: str, way_out: str = "") -> Iterator[None]:
    try:
        yield
    except InputError as error:
        model = quoted(str(recipe.model))
        raise InputError(f"The {recipe.method} recalibration of {model} can't be {what}: {error}.{way_out}") from None


@dataclass(frozen=True, eq=False)
class Recalibrator:
    """`prepare` evaluates some of the table's own models."""

    table: Table
    scenario: Scenario
    prepare: Callable[[Roles, Scenario], Prepared]

    def _training(self, roles: Roles, scenario: Scenario) -> Binary:
        ((_, tuning),) = self.prepare(roles, scenario).pairs
        assert isinstance(tuning, Binary)
        return tuning

    def _made(self, recipe: Recalibration, roles: Roles) -> tuple[Recalibration, TrainingRows]:
        where = tuple(pair for pair in self.scenario.where if self.table.find(pair[0]))
        scenario = Scenario(where, self.scenario.tune_on, prevalence=self.scenario.prevalence)
        if splits(self.table, self.scenario.reference_rows):
            scenario = replace(scenario, reference_rows=self.scenario.reference_rows)
        rows = TrainingRows(self._training(roles, scenario))
        origin = Origin(self.table.path.name, self.table.row_count, digest_of(rows.evaluation), roles, scenario)
        with _explained(recipe, "made"):
            return rows.fitted(replace(recipe.unfitted(), origin=origin)), rows

    def _found_again(self, origin: Origin) -> TrainingRows | None:
        """If the table still starts with the rows that the curve was fitted on."""
        with suppress(InputError):  # Other data may lack the outcome, or what a filter names.
            evaluation = self._training(origin.roles, origin.scenario)
            truth = evaluation.truth.copy()
            truth[origin.rows :] = LEFT_OUT
            if digest_of(evaluation := replace(evaluation, truth=truth)) == origin.digest:
                return TrainingRows(evaluation)
        return None

    def applied(self, recipe: Recalibration, roles: Roles) -> Recalibrated:
        """`roles` has the original as its only model. Fits only a recipe that has no curve yet."""
        if recipe.curve and recipe.origin:
            rows = self._found_again(recipe.origin)
        else:
            recipe, rows = self._made(recipe, roles)
        original, tune_on = unscoped(self.table, roles, roles.models[0]), self.scenario.tune_on
        assert isinstance(original, Binary) and recipe.curve and recipe.origin and recipe.name
        chances = {recipe.name: recipe.curve(rising_scores(original))}
        if rows and not (tune_on and tune_on == recipe.origin.scenario.tune_on):
            judged = np.copy(chances[recipe.name])
            with _explained(recipe, "cross-fitted", _WITHOUT_CROSS_FITTING):
                judged[rows.evaluation.judged] = rows.cross_fitted(recipe.curve)
            chances[f"Cross-fitted {recipe.name[0].lower()}{recipe.name[1:]}"] = judged
        columns = tuple(Predictions(values, ()).as_column(name) for name, values in chances.items())
        return Recalibrated(recipe, roles.models[0], tune_on, columns, rows is not None)

    def complete(
        self, analysis: Analysis, roles: Roles, known: Sequence[Recalibrated]
    ) -> tuple[Analysis, tuple[Recalibrated, ...], tuple[str, ...]]:
        """Also gives those whose original is in use, and a note on each that other data has no use for.

        On its own data, a curve is made again when the outcome, the scale, the weights or the clusters change.
        """
        recipes, in_use, notes = [], [], []
        for recipe in _spelled_out(analysis.recalibrations, roles, self.table):
            if original := _scored(roles).get(str(recipe.model)):
                own = replace(roles, models=(original,), notes=())
                if (origin := recipe.origin) and _meaning(origin.roles) != _meaning(own):
                    if not analysis.carried_from:
                        recipe = recipe.unfitted()
                    elif not _suits_other_data(origin.roles, own):
                        notes.append(f"{quoted(str(recipe.name))} is dropped: its scores now mean something else.")
                        continue
                wanted = (recipe, original, self.scenario.tune_on)
                same = (one for one in known if (one.recipe, one.original, one.tune_on) == wanted)
                in_use.append(next(same, None) or self.applied(recipe, own))
                recipe = in_use[-1].recipe
            recipes.append(recipe)
        return replace(analysis, recalibrations=tuple(recipes)), tuple(in_use), tuple(notes)
