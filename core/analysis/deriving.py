"""Adds the models that are made from other models: recalibrations, and then rankings by expected value."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from core.analysis.analysis import Analysis
from core.analysis.preparing import prepared_in
from core.analysis.recalibrating import Recalibrator
from core.analysis.source import Source, with_added
from core.analysis.study import Study
from core.analysis.valuing import valued_in
from core.derived.recalibration import Recalibrated
from core.derived.valuation import Valued
from core.reading.table import Table
from core.roles.roles import Roles


@dataclass(frozen=True)
class Derivation:
    """`roles` and `table` include what `models` add. `dropped` has a note on each that could not be kept."""

    analysis: Analysis
    roles: Roles
    table: Table
    models: tuple[Recalibrated | Valued, ...] = ()
    dropped: tuple[str, ...] = ()

    def adding(self, analysis: Analysis, made: Sequence[Recalibrated | Valued], notes: Sequence[str]) -> "Derivation":
        """Each comes straight after its original."""
        following = ((own, *(one.model for one in made if one.original == own)) for own in self.roles.models)
        roles = replace(self.roles, models=tuple(model for models in following for model in models))
        table = with_added(self.table, (column for one in made for column in one.columns))
        return Derivation(analysis, roles, table, (*self.models, *made), (*self.dropped, *notes))


def derived_in(analysis: Analysis, roles: Roles, source: Source, earlier: Study | None) -> Derivation:
    """Those that `earlier` has are not made again."""
    recalibrator = Recalibrator(source.table, analysis.scenario, partial(prepared_in, source, source.table))
    found = Derivation(analysis, roles, source.table)
    found = found.adding(*recalibrator.complete(analysis, roles, earlier.recalibrated if earlier else ()))
    # A ranking may rest on a recalibration, which keeps its name when it is made again.
    known = earlier.valued if earlier and earlier.recalibrated == found.models else ()
    prepare = partial(prepared_in, source, found.table)
    return found.adding(*valued_in(found.analysis, found.roles, found.table, prepare, known))
