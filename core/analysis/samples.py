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
    """A raw table has no predictions. `outcome` is then the column to fit, at first on `terms`.

    A `story` is told while the sample is open.
    """

    file: str
    title: str
    about: str
    cutoffs: tuple[tuple[str, float], ...] = ()
    outcome: str | None = None
    terms: tuple[str, ...] = ()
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
            "a false negative misses a customer. Try a cutoff of 10%, then 60%."
        ),
    ),
    Sample("advertising.csv", "Advertising", "Sales predicted from advertising budgets. Synthetic."),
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
        "Two models of a diagnosis: which is better? Real data.",
    ),
    Sample("diabetes.csv", "Diabetes", "How far off is a prediction of an amount? Real data."),
    Sample("digits.csv", "Handwritten digits", "Ten classes: which get mixed up? Real data."),
    Sample(
        "customers_raw.csv",
        "Fit: who returns?",
        "No predictions yet: make a model of yes or no. Synthetic.",
        outcome="Returned",
        terms=("Age", "Earlier visits", "Member"),
        story=(
            "Each row is a customer, and Returned says whether they came back. Fit a model of that, and see which "
            "columns raise the odds. Overview then shows what a cutoff does on customers that the fit never saw."
        ),
    ),
    Sample(
        "advertising_raw.csv",
        "Fit: sales",
        "No predictions yet: make a model of an amount. Synthetic.",
        outcome="Sales",
        terms=("TV",),
        story=(
            "Each row is a market, with what was spent there on TV, radio and newspaper ads, and its sales. Fit sales "
            "on TV alone, then add Radio, then Newspaper. Training R² never falls as you add a column. Does test R²?"
        ),
    ),
)


def sample_at(file: Path) -> Sample | None:
    return next((sample for sample in SAMPLES if sample.analysis.file == file), None)
