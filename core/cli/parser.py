"""The flags. This module stays light, so that `--help` and `--version` answer at once."""

import argparse
from pathlib import Path
from typing import NoReturn

from core import VERSION
from core.problems import InputError


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See '{self.prog} --help'.")


def _add_shared(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--actual", metavar="COL", help="the column that says what really happened")
    parser.add_argument("--positive", metavar="CLASS", help="the positive class")
    parser.add_argument("--cutoff", metavar="X", action="append", help="0.3 or 30%%; once, or once for each model")

    add = parser.add_argument_group("reading the file").add_argument
    add("--encoding", help="such as utf-8, cp1252 or shift_jis")
    add("--delimiter", help="one character, or tab or space")
    add("--decimal", help="the decimal mark: . or ,")
    add("--header-row", metavar="LINE", type=int, help="the line that holds the column names; 0 for none")
    add("--sheet", help="the sheet of a workbook")

    add = parser.add_argument_group("output").add_argument
    add("--json", action="store_true", help="print JSON")
    add("--metrics", metavar="KEY,KEY", help="compute only these")
    add("--no-intervals", action="store_true", help="skip intervals and resampling")
    add("--chart", metavar="NAME=PATH", action="append", default=[], help="write a chart as PNG, SVG or PDF")
    add("--rows", metavar="PATH", type=Path, help="write every row with its derived columns")
    add("--report", metavar="PATH", type=Path, help="write the HTML report")
    add("--save", metavar="PATH", type=Path, help="save this analysis")
    add("--fail-unless", metavar="'KEY>=X'", action="append", default=[], help="exit with 1 unless this holds")


def _add_evaluate(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, nargs="?", help="the data, or a saved analysis")
    parser.add_argument("--analysis", metavar="PATH", type=Path, help="start from a saved analysis")

    add = parser.add_argument_group("what the columns mean").add_argument
    add("--prediction", metavar="COL", action="append", help="scores, labels or values; repeat for several models")
    add("--class-score", metavar="CLASS=COL", action="append", help="the probability column of a class")
    add("--same-class", metavar="PREDICTED=ACTUAL", action="append", help="a predicted label spelled differently")
    add("--scale", choices=("probability", "percent", "score"), help="how to take the scores")
    add("--score-is-for", metavar="COL", help="the score is the confidence in this column's label")
    add("--negative", metavar="CLASS", help="the negative class; rows of other classes are left out")
    add("--task", choices=("binary", "multiclass", "regression"))
    add("--lower-is-positive", action="store_true", default=None, help="low scores mean the positive class")
    add("--predictors", metavar="P", type=int, help="the number of predictors, for adjusted R²")
    add("--weight", metavar="COL", help="sampling weights")
    add("--count", metavar="COL", help="how many rows each row stands for")
    add("--outcomes", metavar="FILE", type=Path, help="a second file with the outcomes")
    add("--key", metavar="COL", help="the column that joins the two files")

    add = parser.add_argument_group("which rows").add_argument
    add("--where", metavar="COL=VALUE", action="append", help="use only these rows")
    add("--tune-on", metavar="COL=VALUE", help="choose the cutoff on these rows, and report on the others")
    add("--segment", metavar="COL", help="also report for each value of this column")
    add("--segment-by", choices=("values", "quantiles", "month", "quarter", "year"), help="how to form the segments")

    add = parser.add_argument_group("choosing a cutoff").add_argument
    add("--maximize", metavar="KEY", help="choose the cutoff that is best for this metric")
    add("--require", metavar="'KEY>=X'", action="append", help="a condition on that choice; also 'flagged<=N'")
    add("--confidence", metavar="C", help="floors on recall and specificity must hold with this confidence")
    add("--value", metavar="CELL=X", action="append", help="the payoff of tp, fp, fn or tn: a number or a column")
    add("--prevalence", metavar="X", help="the share of positives where the model will be used")


def _add_fit(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="the raw table")
    parser.add_argument("--term", metavar="T", action="append", default=[], help="a column, a:b or a^2; repeatable")
    parser.add_argument("--test-size", metavar="X", default="0.3", help="the share of rows held out (0.3)")
    parser.add_argument("--seed", metavar="N", type=int, default=42, help="the seed of the split (42)")
    parser.add_argument("--apply", metavar="FILE", type=Path, help="predict this file's rows; --rows writes them")


def make_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="sugarcube",
        usage="sugarcube [FILE] | sugarcube {evaluate,fit} FILE [options]",
        description="Judges a model's predictions, and helps to choose the cutoff. With no command, opens the window.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"sugarcube {VERSION}")
    commands = parser.add_subparsers(dest="command", required=True, prog="sugarcube")
    for name, purpose, add_own in (
        ("evaluate", "evaluate predictions", _add_evaluate),
        ("fit", "fit a model and evaluate it", _add_fit),
    ):
        command = commands.add_parser(name, help=purpose, description=purpose, allow_abbrev=False)
        add_own(command)
        _add_shared(command)
    return parser


def joined_negatives(arguments: list[str]) -> list[str]:
    """argparse takes -1e-3 and -inf for flags, unless they are joined to theirs."""
    joined: list[str] = []
    for argument in arguments:
        if joined[-1:] == ["--cutoff"] and not argument.startswith("--"):
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return joined
