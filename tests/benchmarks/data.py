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


def _kept(name, columns):
    """`columns` makes the file's columns from a random generator, if the file is not there yet."""
    path = FOLDER / name
    if not path.exists():
        FOLDER.mkdir(exist_ok=True)
        plain = pyarrow.csv.WriteOptions(quoting_style="none", quoting_header="none")
        pyarrow.csv.write_csv(pa.table(columns(np.random.default_rng(0))), draft := path.with_suffix(".part"), plain)
        draft.rename(path)
    return path


def a_hundred_models(task):
    """On 10,000 rows. Each model is a little noisier than the one before."""

    def columns(random):
        signal = random.normal(-1, 1.5, 10_000)
        guesses = [signal + random.normal(0, 0.2 + model / 100, len(signal)) for model in range(100)]
        actual = signal + random.logistic(size=len(signal))
        if task == "binary":
            actual, guesses = (actual > 0) * 1, [(1 / (1 + np.exp(-one))).round(6) for one in guesses]
        elif task == "regression":
            actual, *guesses = ((100 + 10 * one).round(3) for one in (actual, *guesses))
        else:
            names = np.array(["ash", "beech", "cedar", "elm", "fir"])
            actual, *guesses = (names[np.digitize(one, (-3, -1.5, -0.5, 1))] for one in (actual, *guesses))
        return {"actual": actual} | {f"prediction_{model:03}": one for model, one in enumerate(guesses)}

    return _kept(f"100-models-{task}.csv", columns)


def wide(width):
    """A thousand rows, with this many columns of measurements beside the score and the outcome."""

    def columns(random):
        signal = random.normal(-1, 1.5, 1_000)
        measures = {f"gene_{place}": random.lognormal(3, 1, len(signal)).round(2) for place in range(width)}
        outcome = (random.logistic(size=len(signal)) < signal) * 1
        return measures | {"score": (1 / (1 + np.exp(-signal))).round(6), "outcome": outcome}

    return _kept(f"wide-{width}.csv", columns)


def a_thousand_classes():
    """5 MB, from 50 sites."""

    def columns(random):
        size, names = 200_000, np.array([f"kind {code:03}" for code in range(1_000)])
        actual = random.integers(1_000, size=size)
        predicted = np.where(random.random(size) < 0.7, actual, random.integers(1_000, size=size))
        sites = random.choice([f"site {code:02}" for code in range(50)], size)
        return {"site": sites, "actual": names[actual], "predicted": names[predicted]}

    return _kept("1000-classes.csv", columns)


def a_hundred_levels():
    """500,000 rows whose outcome depends on an amount, and on a category of 100 levels."""

    def columns(random):
        branch, age = random.integers(100, size=500_000), random.integers(18, 90, 500_000)
        signal = random.normal(-1, 0.7, 100)[branch] + (age - 50) / 30
        names, outcome = np.array([f"B{code:02}" for code in range(100)]), random.logistic(size=len(age)) < signal
        return {"branch": names[branch], "age": age, "outcome": outcome * 1}

    return _kept("100-levels.csv", columns)


if __name__ == "__main__":
    for wanted in ((1,), (10,), (1, "csv", 5), (50, "parquet")):
        predictions(*wanted)
    patients()
    with_a_weak_spot()
    with_a_weak_spot(MILLION // 10)
    three_years(10)
    amounts()
    for task in ("binary", "regression", "multiclass"):
        a_hundred_models(task)
    wide(1_000)
    wide(10_000)
    a_thousand_classes()
    a_hundred_levels()
