"""The flags. Those of the choices come from their descriptions."""

import argparse
from pathlib import Path
from typing import Any, NoReturn

from core import VERSION
from core.analysis import choices, forms
from core.analysis.choice import Choice, Group
from core.analysis.flags import FIT_CHOICES, Flags
from core.problems import InputError

_MAY_BE_NEGATIVE = ("--cutoff", "--review-from", "--missing", "--not-missing", "--edges")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See '{self.prog} --help'.")


class _Collect(argparse.Action):
    """Gathers the flags that shape the study, as they were typed."""

    def __call__(self, parser: argparse.ArgumentParser, namespace: Any, values: Any, flag: str | None = None) -> None:
        name, flags = self.option_strings[0].removeprefix("--"), namespace.flags
        namespace.flags = flags | {name: [*flags.get(name, ()), values or ""]}


def _add(group: Any, flag: str, metavar: str | None, about: str) -> None:
    """A flag without a `metavar` takes no text."""
    takes = {"metavar": metavar} if metavar else {"nargs": 0}
    group.add_argument(f"--{flag}", action=_Collect, help=about.replace("%", "%%"), **takes)


def _add_choice(group: Any, choice: Choice) -> None:
    _add(group, choice.flag, None if isinstance(choice.form, forms.Switch) else choice.form.metavar, choice.help)


def _add_group(parser: argparse.ArgumentParser, heading: Group) -> Any:
    group = parser.add_argument_group(heading.value)
    for choice in choices.CHOICES:
        if choice.group is heading:
            _add_choice(group, choice)
    return group


def _add_cutoff(group: Any) -> None:
    _add(group, "cutoff", "X", "0.3 or 30%; once, or once for each model")
    _add(group, "review-from", "X", "send the rows from this score to the cutoff for review")


def _add_outputs(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("output")
    add = group.add_argument
    add("--json", action="store_true", help="print JSON")
    add("--metrics", metavar="KEY,KEY", help="compute only these")
    add("--weak-spots", action="store_true", help="search every column and pair of columns for where the model fails")
    add("--no-intervals", action="store_true", help="skip intervals and resampling")
    add(
        "--chart",
        metavar="NAME=PATH",
        action="append",
        default=[],
        help="write a chart as PNG, TIFF, SVG or PDF; NAME,NAME makes panels",
    )
    add("--rows", metavar="PATH", type=Path, help="write every row with its added columns, as .csv or .xlsx")
    add("--figures", metavar="PATH", type=Path, help="write the figures, as .xlsx, .csv or .json")
    add("--report", metavar="PATH", type=Path, help="write the report, as .html or .docx")
    _add(group, "add-to-report", "VIEW[=TITLE]", "add a chart or a table as it now is; VIEW,VIEW adds several as one")
    _add(group, "comment", "TEXT", "a comment for each view that is added")
    _add(group, "remove-from-report", "TITLE", "take out a view that the saved analysis has")
    add("--rule", metavar="PATH", type=Path, help="write the rule as a sentence (.txt), .sql, .py or .xlsx")
    add("--save", metavar="PATH", type=Path, help="save this analysis")
    add("--fail-unless", metavar="'KEY>=X'", action="append", default=[], help="exit with 1 unless this holds")


def _add_evaluate(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, nargs="?", help="the data, or a saved analysis")
    saved = parser.add_argument_group("a saved analysis")
    saved.add_argument("--analysis", metavar="PATH", type=Path, help="start from this; FILE gets its rule as it is")
    _add(saved, "refit", None, "make its fits and recalibrations again on FILE")
    saved.add_argument(
        "--saved-with", metavar="FILE", type=Path, action="append", default=[], help="the data of one saved by 1.0"
    )
    saved.add_argument(
        "--allow-server", metavar="NAME", action="append", default=[], help="let it read its data from this server"
    )
    cutoff = {heading: _add_group(parser, heading) for heading in Group}[Group.CUTOFF]
    _add_cutoff(cutoff)
    _add(cutoff, "maximize", "KEY", "choose the cutoff that is best for this metric")
    _add(cutoff, "require", "'KEY>=X'", "a condition on that choice; also 'flagged<=N'")
    _add(cutoff, "match", "{recall,flagged}", "then move the other models' cutoffs to match the one in focus")
    _add(cutoff, "review-until", "'KEY>=X'", "the smallest review zone with which this holds, such as 'recall>=0.95'")
    _add(cutoff, "confidence", "C", "floors on recall and specificity must hold with this confidence")


def _add_fit(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="the raw table")
    for choice in (choices.ACTUAL, choices.POSITIVE, *FIT_CHOICES):
        _add_choice(parser, choice)
    _add(parser, "term", "T", "a column, a:b, a^2, log(a) or category(a); repeatable")
    _add(parser, "test-size", "X", "the share of rows held out (0.3)")
    _add(parser, "seed", "N", "the seed of the split (42)")
    _add_cutoff(parser)
    parser.add_argument("--apply", metavar="FILE", type=Path, help="predict this file's rows; --rows writes them")
    _add_group(parser, Group.READING)
    _add_group(parser, Group.STYLE)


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
        none: Flags = {}
        command.set_defaults(flags=none, analysis=None, apply=None, saved_with=[])
        add_own(command)
        _add_outputs(command)
    return parser


def joined_negatives(arguments: list[str]) -> list[str]:
    """argparse takes -1e-3 and -inf for flags, unless they are joined to theirs."""
    joined: list[str] = []
    for argument in arguments:
        if joined and joined[-1] in _MAY_BE_NEGATIVE and not argument.startswith("--"):
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return joined
