"""Two synthetic months of one model's predictions. April's scores run higher."""

import numpy as np
import pandas as pd
from scipy.special import expit

from tests.helpers import command, evaluate


def month(seed, shift=0.0, size=600):
    random = np.random.default_rng(seed)
    signal = random.normal(shift - 1.2, 1.3, size)
    zone = random.choice(["North", "South"], size)
    return pd.DataFrame(
        {
            "id": np.arange(1, size + 1),
            "zone": zone,
            "age": random.normal(45, 12, size).round(1),
            "amount": (60 + 15 * signal + random.normal(0, 9, size)).round(2),
            "score": expit(signal - 1.5 * (zone == "South")).round(4),
            "actual": np.where(random.logistic(size=size) < signal, "yes", "no"),
        }
    )


MARCH, APRIL = month(1), month(2, shift=0.9)


def counts_of(frame, flags, positive="yes"):
    really = frame["actual"] == positive
    return tuple(int(cell.sum()) for cell in (flags & really, flags & ~really, ~flags & really, ~flags & ~really))


def best_within_budget(frame, budget):
    scores, really = frame["score"], frame["actual"] == "yes"
    affordable = [cutoff for cutoff in set(scores) if (scores >= cutoff).sum() <= budget]
    return max(affordable, key=lambda cutoff: ((really & (scores >= cutoff)).sum(), cutoff))


def dated(frame, start):
    return frame.assign(day=pd.Timestamp(start) + pd.to_timedelta(frame["id"] % 28, "D"))


def top_of(frame, places, periods=None):
    """Which rows are among the top, when ties must fit together."""
    scores = frame["score"] if periods is None else frame["score"].groupby(periods)
    return scores.rank(method="max", ascending=False) <= places


def against(csv, now, then, *flags, **options):
    return evaluate(csv(now), "--reference", csv(then, "march.csv"), *flags, **options)


def drift(found):
    return {one["column"]: one for one in found["drift"]}


def said_against(csv, now, then, *flags):
    code, out, _ = command("evaluate", csv(now), "--reference", csv(then, "march.csv"), "--no-intervals", *flags)
    assert code == 0
    return " ".join(out.split())
