"""The sample files that come with Sugarcube."""

from dataclasses import dataclass
from importlib import resources
from pathlib import Path

from core.analysis.analysis import Analysis
from core.decisions.decision import Decision
from core.evaluation.rule import Cutoff
from core.roles.roles import Pairs


@dataclass(frozen=True)
class Sample:
    """A raw table has no predictions. `outcome` is then the column to fit. A `story` is told while it is open."""

    file: str
    title: str
    about: str
    cutoffs: tuple[tuple[str, float], ...] = ()
    outcome: str | None = None
    story: str = ""
    reference_rows: Pairs = ()

    @property
    def analysis(self) -> Analysis:
        decisions = tuple(Decision(model, Cutoff(cutoff)) for model, cutoff in self.cutoffs)
        path = Path(str(resources.files("resources") / "samples" / self.file))
        return Analysis(path, decisions=decisions, reference_rows=self.reference_rows)


SAMPLES = (
    Sample(
        "sugar_cubes.csv",
        "Sugar cubes",
        "Start here. Give a sugar cube to each customer at least 30% likely to return. Synthetic.",
        (("Model-estimated likelihood of return", 0.3),),
        story=(
            "A shop gives a sugar cube to each customer who is likely to return. A false positive wastes a cube, and "
            "a false negative is a returning customer who got none. Try a cutoff of 10%, then 60%: fewer cubes are "
            "wasted, but more customers are missed."
        ),
    ),
    Sample("advertising.csv", "Advertising", "Sales predicted from advertising budgets: a regression. Synthetic."),
    Sample(
        "payments.csv",
        "Payment fraud",
        "A model with a blind spot, on customers who have changed. Synthetic.",
        (("Probability of fraud", 0.3),),
        story=(
            "A fraud model from the first quarter, judged on the second. Over time shows that it got worse as mobile "
            "wallets caught on. Segments shows why, and finds a blind spot too."
        ),
        reference_rows=(("Date", "2026-Q1"),),
    ),
    Sample(
        "breast_cancer.csv",
        "Breast cancer",
        "Two models' held-out predictions on the Wisconsin data of Wolberg, Street and Mangasarian.",
    ),
    Sample("diabetes.csv", "Diabetes", "A held-out regression on the data of Efron, Hastie, Johnstone and Tibshirani."),
    Sample("digits.csv", "Handwritten digits", "Ten classes, held out, on the data of Alpaydin and Kaynak."),
    Sample(
        "customers_raw.csv",
        "Fit: who returns?",
        "A raw table for a logistic fit. Synthetic.",
        outcome="Returned",
        story=(
            "Each row is a customer, and Returned says whether they came back. Fit a model of that, and see which "
            "columns raise the odds. Overview then shows what a cutoff does on customers that the fit never saw."
        ),
    ),
    Sample(
        "advertising_raw.csv",
        "Fit: sales",
        "A raw table for a linear fit. Synthetic.",
        outcome="Sales",
        story=(
            "Each row is a market, with what was spent there on TV, radio and newspaper ads, and its sales. Fit sales "
            "on TV alone, then add Radio, then Newspaper. Training R² never falls as you add a column. Does test R²?"
        ),
    ),
)


def story_of(file: Path) -> str:
    return next((sample.story for sample in SAMPLES if sample.analysis.file == file), "")
