"""Logarithms become the amounts that they stand for."""

from dataclasses import replace

import pyarrow as pa

from core.reading.column import Column
from core.roles.logarithms import Logarithm
from core.roles.roles import Pairs
from core.shapes.layout import Shaped
from core.wording import quoted


def with_logarithms_undone(shaped: Shaped, logarithms: Pairs) -> Shaped:
    """A column that the table lacks is passed over, as next month's outcome may be."""
    for name, kind in logarithms:
        if not (column := shaped.table.find(name)):
            continue
        if kind == Logarithm.NONE:
            note = f"{quoted(column.name)} is compared as it is, though it may be on a log scale."
            shaped = replace(shaped, notes=(*shaped.notes, note))
        else:
            amounts = pa.array(Logarithm(kind).undone(column.numbers), from_pandas=True)
            home = column.home_with(logarithm=kind)
            undone = Column(column.name, pa.chunked_array([amounts]), origin=column.origin, home=home)
            note = f"{quoted(column.name)} held logarithms ({kind}), which were turned back into amounts."
            shaped = shaped.with_columns((undone if one is column else one for one in shaped.table.columns), {}, note)
    return shaped
