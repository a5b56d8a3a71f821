"""Synthetic files for the benchmark, made once and kept in the temporary folder."""

import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

FOLDER = Path(tempfile.gettempdir()) / "sugarcube-benchmark"
MILLION = 1_000_000


def _million(seed, models):
    random = np.random.default_rng(seed)
    signal = random.normal(-1.5, 1.5, MILLION)
    columns = {"id": np.arange(MILLION) + seed * MILLION, "age": random.integers(18, 90, MILLION)}
    if models == 1:
        columns["region"] = random.choice(["North", "South", "East", "West"], MILLION)
        columns["score"] = 1 / (1 + np.exp(-signal))
    else:
        columns["region"] = random.choice([f"Area {number:02}" for number in range(50)], MILLION)
        for model in range(models):
            columns[f"score_{'abcde'[model]}"] = 1 / (1 + np.exp(-signal - random.normal(0, 0.3 * model, MILLION)))
    return pa.table(columns | {"outcome": (random.logistic(size=MILLION) < signal).astype(np.int8)})


def predictions(millions, suffix="csv", models=1):
    path = FOLDER / f"{millions}-million-{models}-models.{suffix}"
    if not path.exists():
        FOLDER.mkdir(exist_ok=True)
        draft, schema = path.with_suffix(".part"), _million(0, models).schema
        plain = pyarrow.csv.WriteOptions(quoting_style="none", quoting_header="none")
        is_csv = suffix == "csv"
        writer = (
            pyarrow.csv.CSVWriter(draft, schema, write_options=plain)
            if is_csv
            else pyarrow.parquet.ParquetWriter(draft, schema)
        )
        with writer:
            for seed in range(millions):
                writer.write_table(_million(seed, models))
        draft.rename(path)
    return path


def patients():
    """A million rows from 100,000 patients, in no order."""
    path = FOLDER / "patients.csv"
    if not path.exists():
        FOLDER.mkdir(exist_ok=True)
        rows = _million(0, 1)
        ids = np.empty(MILLION, np.int64)
        ids[np.argsort(rows["score"])] = np.arange(MILLION) // 10
        pyarrow.csv.write_csv(rows.append_column("patient_id", pa.array(ids)), draft := path.with_suffix(".part"))
        draft.rename(path)
    return path


def three_years(millions):
    """In no order. The rows of 2023 serve as the reference."""
    path = FOLDER / f"{millions}-million-over-three-years.parquet"
    if not path.exists():
        FOLDER.mkdir(exist_ok=True)
        rows = pa.concat_tables(_million(seed, 1) for seed in range(millions))
        days = np.datetime64("2023-01-01") + np.random.default_rng(0).integers(0, 1_096, len(rows))
        pyarrow.parquet.write_table(rows.append_column("date", pa.array(days)), draft := path.with_suffix(".part"))
        draft.rename(path)
    return path


def amounts():
    """Ten million predicted amounts."""
    path = FOLDER / "amounts.parquet"
    if not path.exists():
        FOLDER.mkdir(exist_ok=True)
        random, size = np.random.default_rng(0), 10 * MILLION
        predicted, region = (
            random.normal(100, 15, size),
            pa.array(["North", "South"]).take(random.integers(2, size=size)),
        )
        rows = pa.table({"region": region, "actual": predicted + random.normal(0, 5, size), "predicted": predicted})
        pyarrow.parquet.write_table(rows, draft := path.with_suffix(".part"))
        draft.rename(path)
    return path


def with_a_weak_spot(kept=MILLION):
    """A million rows by 20 columns, half of them text. The model is blind to one pair of values."""
    path = FOLDER / f"weak-spot-{kept}.csv"
    if not path.exists():
        FOLDER.mkdir(exist_ok=True)
        random = np.random.default_rng(0)
        texts = {f"kind_{n}": random.choice(list("abcdefghijkl"[: 3 + n]), MILLION) for n in range(10)}
        numbers = {f"measure_{n}": random.lognormal(3, 1, MILLION).round(2) for n in range(10)}
        rows = _million(0, 1)
        is_blind = (texts["kind_0"] == "a") & (texts["kind_2"] == "b")
        scores = np.where(is_blind, random.permutation(rows["score"].to_numpy()) / 2, rows["score"]).round(5)
        table = pa.table(texts | numbers | {"score": scores, "outcome": rows["outcome"]})
        plain = pyarrow.csv.WriteOptions(quoting_style="none", quoting_header="none")
        pyarrow.csv.write_csv(table[:kept], draft := path.with_suffix(".part"), plain)
        draft.rename(path)
    return path


if __name__ == "__main__":
    for wanted in ((1,), (10,), (1, "csv", 5), (50, "parquet")):
        predictions(*wanted)
    patients()
    with_a_weak_spot()
    with_a_weak_spot(MILLION // 10)
    three_years(10)
    amounts()
