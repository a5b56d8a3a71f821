"""A column's spread against the reference's."""

from functools import cache

import numpy as np

from core.analysis.study import Study
from core.arrays import Ints
from core.charts.axis import Axis
from core.charts.chart import Chart, Hit, chart, fixed_caption
from core.charts.grouped import names_link
from core.charts.inks import BLUE, MUTED
from core.charts.layers import Boxes
from core.results.against_reference import shift_text, shown_shift, usable_reference
from core.results.rows.columns import Rows
from core.results.rows.ranges import InGroups
from core.wording import percent, quoted, shortened


@chart("drift", "What moved", "a reference (--reference or --reference-rows)", usable_reference)
def drift(study: Study) -> Chart:
    shift, reference = shown_shift(study), usable_reference(study)
    assert reference
    places = np.arange(len(shift.bins))
    layers = (
        Boxes(0, shift.reference, places - 0.4, places, MUTED, "Reference", 0.6),
        Boxes(0, shift.current, places, places + 0.4, BLUE, "These rows"),
    )

    place_each_row = cache(shift.place_each_row)

    def codes(study: Study, rows: Rows) -> Ints:
        return place_each_row()[rows]

    def hit(study: Study, x: float, y: float) -> Hit | None:
        if not 0 <= (at := round(y)) < len(places):
            return None
        then, now = (percent(shares[at], 1) for shares in (shift.reference, shift.current))
        rows = InGroups(f"{shortened(shift.column, 24)}: {shortened(shift.bins[at], 30)}", codes, (at,))
        text = f"{quoted(shift.bins[at])}: {now} of these rows, and {then} of the reference"
        return Hit(text, rows=rows if shift.current[at] else None)

    x = Axis("Share of rows", 0, 1.05 * float(np.max([shift.reference, shift.current])), percent=True)
    # A dash would be confusing beside a minus sign.
    names = tuple(name.replace(" to under ", " to <" if "-" in name else "–") for name in shift.bins)
    y = Axis.of_names(shortened(shift.column, 24), names, downwards=True)
    rows = f"Every row with a prediction. The reference is {shortened(reference.name)}"
    return Chart(
        x,
        y,
        layers,
        fixed_caption(f"{quoted(shift.column)}, {shift_text(shift)}"),
        hit,
        (0, len(places)),
        rows=rows,
        link=names_link(shift.bins, codes),
    )
