"""The same work as `sugarcube evaluate`, as a script would do it: python peers.py PEER FILE."""

import json
import sys


def scikit_learn(path):
    import pandas as pd
    from sklearn import metrics

    table = pd.read_csv(path, engine="pyarrow")
    actual, score = table["outcome"], table["score"]
    tp = metrics.confusion_matrix(actual, score >= 0.5)[1, 1]
    return tp, metrics.roc_auc_score(actual, score), metrics.average_precision_score(actual, score)


def rapidstats(path):
    import polars as pl
    from rapidstats import metrics

    table = pl.read_csv(path)
    actual, score = table["outcome"].cast(pl.Boolean), table["score"]
    tp = metrics.confusion_matrix(actual, score >= 0.5).tp
    return tp, metrics.roc_auc(actual, score), metrics.average_precision(actual, score)


def polars_ds(path):
    import polars as pl
    import polars_ds

    table = pl.read_csv(path)
    areas = table.select(polars_ds.query_binary_metrics("outcome", "score", threshold=0.5)).item()
    cells = table.select(polars_ds.query_confusion_matrix("outcome", "score", threshold=0.5)).item()
    return cells["tp"], areas["roc_auc"], areas["avg_precision"]


def bare(path):
    """The least that Arrow and numpy can do: two columns with known types, no checks, and the area alone."""
    import numpy as np
    import pyarrow as pa
    import pyarrow.csv

    types = {"score": pa.float64(), "outcome": pa.bool_()}
    only = pyarrow.csv.ConvertOptions(column_types=types, include_columns=list(types))
    score, actual = (column.to_numpy() for column in pyarrow.csv.read_csv(path, convert_options=only).columns)
    positives, negatives = np.sort(score[actual]), np.sort(score[~actual])
    return [np.searchsorted(negatives, positives).sum() / len(positives) / len(negatives)]


def sliceline(path):
    """Single columns and pairs, with numbers in tenths. It gives the sizes of its slices."""
    import pandas as pd
    from sliceline.slicefinder import Slicefinder

    table = pd.read_csv(path, engine="pyarrow")
    errors = (table.pop("score") >= 0.5) != table.pop("outcome")
    bins = table.apply(lambda own: pd.qcut(own, 10, labels=False) if own.dtype == float else pd.factorize(own)[0])
    finder = Slicefinder(alpha=0.95, k=1, max_l=2, verbose=False).fit(bins.to_numpy(), errors.to_numpy(float))
    return [one["slice_size"] for one in finder.top_slices_statistics_]


if __name__ == "__main__":
    print(json.dumps([float(figure) for figure in globals()[sys.argv[1]](sys.argv[2])]))
