import numpy as np
import pandas as pd


def test_forty_models_leave_room_for_the_chart(app, csv):
    random = np.random.default_rng(0)
    actual = random.integers(2, size=200)
    scores = {f"probability_{place}": random.random(200) * 0.7 + 0.3 * actual for place in range(40)}
    app.open(csv(pd.DataFrame({"actual": actual} | scores)))
    app.tab("Curves")
    legend = app["roc"].legend
    *named, [(rest, _)] = legend.lines(legend.width())
    assert rest.label == f"and {len(legend.entries) - sum(map(len, named))} more"
    assert legend.height() < app["roc"].height() / 3
