"""Writes resources/samples: synthetic tables, and held-out predictions on scikit-learn's real data."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

SAMPLES = Path(__file__).resolve().parent.parent / "resources" / "samples"


def held_out(model: Any, features: Any, outcome: Any, method: str = "predict_proba") -> Any:
    """Each row is predicted by a model that never saw it."""
    return cross_val_predict(model, features, outcome, cv=KFold(5, shuffle=True, random_state=0), method=method)


def logistic(strength: float = 1) -> Any:
    return make_pipeline(StandardScaler(), LogisticRegression(C=strength, max_iter=2000))


def breast_cancer() -> pd.DataFrame:
    data = datasets.load_breast_cancer(as_frame=True)
    features = data.data[["mean radius", "mean texture", "mean smoothness"]]
    malignant = data.target == 0
    forest = RandomForestClassifier(300, min_samples_leaf=3, random_state=0)
    table = features.assign(**{"Actual diagnosis": np.where(malignant, "Malignant", "Benign")})
    table["Logistic: probability of malignant"] = (
        held_out(logistic(), features, malignant)[:, 1].round(5).clip(1e-5, 0.99999)
    )
    table["Forest: probability of malignant"] = held_out(forest, features, malignant)[:, 1].round(5)
    return table.rename_axis("Case ID").reset_index()


def diabetes() -> pd.DataFrame:
    data = datasets.load_diabetes(as_frame=True, scaled=False)
    table = data.data[["age", "bmi", "bp"]].assign(Progression=data.target.astype(int))
    table["Predicted progression"] = held_out(LinearRegression(), data.data, data.target, "predict").round(1)
    return table.rename_axis("Patient ID").reset_index()


def digits() -> pd.DataFrame:
    data = datasets.load_digits()
    chances = held_out(logistic(0.01), data.data, data.target).round(5)
    table = pd.DataFrame(chances, columns=[f"Probability of {digit}" for digit in range(10)])
    table.insert(0, "Actual digit", data.target)
    return table.rename_axis("Image ID").reset_index()


def advertising_raw() -> pd.DataFrame:
    random, size = np.random.default_rng(7), 200
    tv, radio, paper = (random.uniform(0, most, size).round(1) for most in (300, 50, 110))
    sales = 6.5 + 0.02 * tv + 0.04 * radio + 0.001 * tv * radio + random.normal(0, 1, size)
    markets = np.arange(1, size + 1)
    return pd.DataFrame({"Market ID": markets, "TV": tv, "Radio": radio, "Newspaper": paper, "Sales": sales.round(1)})


def advertising() -> pd.DataFrame:
    table = advertising_raw()
    table["Predicted sales"] = held_out(LinearRegression(), table[["TV", "Radio"]], table["Sales"], "predict").round(2)
    return table


def customers_raw() -> pd.DataFrame:
    random, size, new = np.random.default_rng(11), 620, 20
    age, visits = random.integers(16, 75, size), random.poisson(3, size)
    gender, member = random.choice(["Female", "Male"], size), random.choice(["No", "Yes"], size, p=[0.7, 0.3])
    log_odds = -1.9 - 0.035 * (age - 20) + 0.55 * visits + 1.3 * (member == "Yes")
    returned = np.where(random.logistic(size=size) < log_odds, "Returned", "Didn’t")
    returned[-new:] = ""
    columns = {"Age": age, "Gender": gender, "Earlier visits": visits, "Member": member, "Returned": returned}
    return pd.DataFrame({"CustomerID": np.arange(1, size + 1), **columns})


def payments() -> pd.DataFrame:
    """The model never saw fraud with online gift cards. It distrusts mobile wallets, which catch on in spring."""
    random, size = np.random.default_rng(14), 5_000
    day = np.sort(random.integers(0, 181, size))
    since = np.clip((day - 89) / 7, 0, 1)
    channel = random.choice(["In store", "Online", "Phone order"], size, p=[0.45, 0.42, 0.13])
    product = random.choice(
        ["Clothes", "Electronics", "Gift card", "Groceries", "Travel"], size, p=[0.25, 0.18, 0.17, 0.28, 0.12]
    )
    paid_with = np.where(
        random.random(size) < 0.06 + 0.4 * since, "Mobile wallet", random.choice(["Credit card", "Debit card"], size)
    )
    is_blind = (channel == "Online") & (product == "Gift card")
    fraud = random.random(size) < np.where(is_blind, 0.36, 0.12)
    is_wallet = paid_with == "Mobile wallet"
    signal = random.normal(size=size) + np.where(fraud & ~is_blind, 2.5 - 0.3 * is_wallet, 1.4 * is_wallet)
    columns = {
        "Payment ID": np.arange(1, size + 1),
        "Date": np.datetime64("2026-01-01") + day,
        "Channel": channel,
        "Product": product,
        "Paid with": paid_with,
        "Amount": random.lognormal(3.7, 0.8, size).round(2),
        "Probability of fraud": (1 / (1 + np.exp(2 - 2.4 * (signal - 1.2)))).round(4).clip(0.0001, 0.9999),
        "Outcome": np.where(fraud, "Fraud", "Genuine"),
    }
    return pd.DataFrame(columns)


if __name__ == "__main__":
    for make in (breast_cancer, diabetes, digits, advertising, advertising_raw, customers_raw, payments):
        make().to_csv(SAMPLES / f"{make.__name__}.csv", index=False, lineterminator="\n")
