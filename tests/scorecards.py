"""Synthetic accounts with a scorecard's points, the probability that they stand for, and a grade."""

import numpy as np
import pandas as pd
from scipy.special import expit

GRADES = np.array(["AAA", "AA", "A", "BBB", "BB", "B", "CCC"])


def accounts(seed, later=False, size=12_000):
    """Later, the applicants are riskier, the score ranks them less well, and it is too kind to those of brokers."""
    random = np.random.default_rng(seed)
    score = random.normal(585 - 17 * later, 26, size).round().astype(int)
    odds = 2.0 ** ((600 - score) / 20) / 50
    channel, chance = random.choice(["Branch", "Online", "Broker"], size, p=[0.25, 0.45, 0.3]), odds / (1 + odds)
    truth = np.log(odds) * (1 - 0.25 * later) + later * (0.6 * (channel == "Broker") - 0.62)
    return pd.DataFrame(
        {
            "date": pd.Timestamp(f"{2021 + 4 * later}-01-01") + pd.to_timedelta(random.integers(0, 365, size), "D"),
            "channel": channel,
            "exposure": random.lognormal(9, 0.7, size).round(),
            "score": score,
            "pd": chance.round(6),
            "grade": GRADES[np.digitize(chance, [0.008, 0.015, 0.03, 0.06, 0.12, 0.22])],
            "default": (random.random(size) < expit(truth)).astype(int),
        }
    )
