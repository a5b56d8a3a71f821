"""With two classes, a predicted label and whether it was right tell what really happened."""

import numpy as np
import pyarrow as pa

from core.problems import InputError
from core.reading.column import Column
from core.reading.labels import NO_LABEL
from core.reading.table import Table, near_the_ends, unique_names
from core.roles.class_names import answer_in
from core.roles.columns import find_columns
from core.roles.names import name_of
from core.roles.profile import Profiles
from core.roles.roles import RolePicks
from core.roles.verdicts import OnlyAVerdict
from core.roles.vocabulary import Meaning
from core.shapes.layout import Rebuilt, Shaped
from core.wording import quoted


def find_rebuilt(table: Table, picks: RolePicks) -> Rebuilt | None:
    names = [name_of(column.name) for column in near_the_ends(table)]
    if not any(name.says(Meaning.VERDICT) for name in names) or any(name.says(Meaning.TRUTH) for name in names):
        return None
    try:
        find_columns(Profiles.of(table), picks)
    except OnlyAVerdict as found:
        if len(classes := table[found.labels].labels.names) == 2:
            return Rebuilt(found.labels, found.verdicts, classes)
    except InputError:
        pass  # The study comes to it.
    return None


def with_outcome_rebuilt(shaped: Shaped, rebuilt: Rebuilt) -> Shaped:
    """A table without the verdicts, as next month's may be, stays as it is."""
    labels, verdicts = shaped.table.find(rebuilt.labels), shaped.table.find(rebuilt.verdicts)
    if not (labels and verdicts):
        return shaped
    said = {labels.labels.code_of(name): place for place, name in enumerate(rebuilt.classes)}
    predicted = labels.labels.mapped([said.get(code, NO_LABEL) for code in range(len(labels.labels.names))], NO_LABEL)
    answers = map(answer_in, verdicts.labels.names)
    is_right = verdicts.labels.mapped([NO_LABEL if answer is None else answer for answer in answers], NO_LABEL)
    places = pa.array(
        np.where(is_right, predicted, 1 - predicted), mask=(predicted == NO_LABEL) | (is_right == NO_LABEL)
    )
    (name,) = unique_names(["Actual"], shaped.table.names)
    actual = Column(name, pa.chunked_array([pa.array(rebuilt.classes).take(places).fill_null("")]))
    note = (
        f"{quoted(name)} was worked out from {quoted(labels.name)}, and from whether that was {quoted(verdicts.name)}."
    )
    return shaped.with_columns((*shaped.table.columns, actual), {}, note)
