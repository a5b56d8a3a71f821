"""A figure in each period, and whether it has changed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain
from threading import Lock

import numpy as np

from core.analysis.referring import reference_of
from core.analysis.study import Study
from core.arrays import Mask
from core.citing import Method
from core.comparison.segments import Segment
from core.comparison.timeline import MOST_PERIODS, Timed, Timeline, Track, before_and_after, timeline_of
from core.comparison.trend import Trend, trend_of
from core.decisions.model import Model
from core.evaluation.base import Value
from core.evaluation.groups import GroupBy
from core.evaluation.regression import Regression
from core.inference.estimate import SIGNIFICANCE
from core.inference.methods import HOLM, UNPAIRED
from core.inference.sampling import is_grouped
from core.memo import once
from core.metrics import counts, rates, regression
from core.metrics.catalog import metrics_for
from core.metrics.metric import Effort, Estimate, Metric, Result, Undefined
from core.progress import checkpoint
from core.reading.column import Column
from core.results.figures import caveat, label_of, value_text
from core.results.plain import Json, plain_number, plain_result
from core.results.presenting import comparable_metrics
from core.results.results import Results
from core.results.rows.row_sets import RowSet
from core.results.sheet import Entry, Figure, Number, Sheet
from core.wording import amount, capitalised, counted, quoted

# Past so many periods, a moving cutoff gets no intervals, and then figures for only some. The rest come once it rests.
MOST_INTERVALS_LIVE, MOST_FIGURES_LIVE = 8, 40
MOST_PERIODS_NAMED = 3
BIASES = (regression.percent_bias, regression.bias)
TESTS = (
    Method(
        "Change over time was tested between the earlier and the later half of the rows, between the last 15% and "
        "the others, and between each period and all the rows, with the 5% level shared among these questions"
    ),
    UNPAIRED,
    HOLM,
)


def time_metrics(study: Study) -> list[Metric]:
    if study.has_outcomes:
        own, shares = study.binary, (rates.actual_rate, rates.predicted_rate)
        return comparable_metrics(study) + [one for one in shares if own and not own.prevalence and one.applies_to(own)]
    return [
        one for one in (counts.flagged_share, rates.predicted_rate) if study.binary and one.applies_to(study.binary)
    ]


def time_metric(study: Study, asked: Sequence[Metric] = ()) -> Metric:
    """R² is never the first choice, as it depends on how much the actual values vary within a period.

    Nor is the total value, which grows with a period's rows.
    """
    key = (study.analysis.looks.time_metric or "").strip().lower()
    chosen = (one for one in metrics_for(study.roles.task) if one.key == key)
    chosen = (one for one in chosen if study.has_outcomes or one in time_metrics(study))
    found = next(chain(chosen, asked), None)
    return found or next(one for one in time_metrics(study) if one not in (regression.r2, counts.value))


def has_periods(study: Study) -> bool:
    return bool(study.time_column and time_metrics(study))


def _latest(study: Study, name: object, key: object, make: Callable[[], Value]) -> Value:
    """For what holds a copy of the rows, or follows the cutoff: only the latest is worth keeping."""
    slot: dict[object, Value] = study.remembered(("latest", name), dict)
    if (found := slot.get(key)) is None:
        with study.remembered(("lock", name), Lock):  # A table and a chart ask at once.
            if (found := slot.get(key)) is None:
                slot.clear()
                found = slot[key] = make()
    return found


def timeline(study: Study, by: GroupBy | None) -> Timeline:
    column, reference = study.time_column, reference_of(study)
    assert column

    def timed(own: Study, own_column: Column) -> Timed:
        return Timed(own_column, [evaluation for evaluation, _ in own.prepared.pairs])

    def made() -> Timeline:
        other = reference and reference.study
        found = other.time_column if other else None
        earlier = timed(other, found) if other and found and other.table.find(column.name) is found else None
        return timeline_of(timed(study, column), earlier, by)

    return _latest(study, "timeline", (column, reference, by), made)


@dataclass(frozen=True)
class InPeriod(RowSet):
    name: str

    def label(self, study: Study) -> str:
        return self.name

    def mask(self, study: Study) -> Mask:
        line = timeline(study, study.analysis.looks.period) if study.time_column else None
        if line and self.name in line.names:
            rows: Mask = line.own.codes == line.names.index(self.name)
            return rows
        return np.zeros(study.table.row_count, bool)


@dataclass(frozen=True, eq=False)
class Course:
    """One figure along a study's time column."""

    study: Study
    effort: Effort
    asked: Sequence[Metric] = ()

    @once
    def line(self) -> Timeline:
        return timeline(self.study, self.study.analysis.looks.period)

    @once
    def metric(self) -> Metric:
        return time_metric(self.study, self.asked)

    @property
    def label(self) -> str:
        return label_of(self.metric, self.study.evaluation)

    @property
    def is_moving(self) -> bool:
        return self.effort is Effort.QUICK and self.metric.follows_cutoff

    @once
    def _load(self) -> int:
        return len(self.line.names) * len(self.study.models) * self.is_moving

    def result(self, part: Segment, model: Model) -> Result:
        checkpoint()
        if (rows := part.evaluations.get(model.name)) is None:
            return Undefined("the reference lacks this model")
        waits = self.is_moving and (self._load > MOST_INTERVALS_LIVE or model.capacity or is_grouped(rows))
        return self.metric.measure(rows, model.rule, Effort.NONE if waits else self.effort)

    def results(self, track: Track, model: Model) -> Sequence[Result | None]:
        """The chart and the table both ask on every move. A figure that no cutoff affects is remembered by its rows."""

        def measured() -> list[Result | None]:
            step = max(-(-self._load // MOST_FIGURES_LIVE), 1)
            return [None if at % step else self.result(part, model) for at, part in enumerate(track.parts)]

        if not self.metric.follows_cutoff:
            return measured()
        slot = (track is self.line.own, model.name, self.effort)
        return _latest(self.study, slot, (track, self.metric, model.rule), measured)

    def _trend_of(self, metric: Metric) -> Trend | None:
        model, line = self.study.model, self.line
        cuts = _latest(self.study, "cuts", (line, model.name), lambda: before_and_after(line, model.evaluation))
        return trend_of(metric, model, line.own.parts, cuts) if cuts else None

    @once
    def trend(self) -> Trend | None:
        """Takes full effort, and two periods."""
        return self._trend_of(self.metric)

    @once
    def bias_shift(self) -> str:
        """Which way predicted amounts have moved, if they clearly have. Neither an error nor the mean bias shows it."""
        own = self.study.evaluation
        if not (isinstance(own, Regression) and own.size):
            return ""
        metric = next((one for one in BIASES if isinstance(one.overall(own), Estimate)), None)
        if not (metric and (trend := self._trend_of(metric)) and trend.has_stepped):
            return ""
        first, second = (
            f"{metric.spell(abs(one.value))} too {'high' if one.value > 0 else 'low'} ({name})"
            for one, name in zip((trend.step.before, trend.step.after), trend.names, strict=True)
            if isinstance(one, Estimate)
        )
        return f"The bias has moved: predictions ran {first}, then {second}."

    @property
    def _subject(self) -> str:
        """Beside a reference, "no change" must not pass for no change since then."""
        model, reference = self.study.model, reference_of(self.study)
        label = self.label + f" of {quoted(model.name)}" * (len(self.study.models) > 1)
        if not (twin := reference and reference.twin(model)):
            return label
        now, then = (value_text(self.metric, one.figure(self.metric, Effort.NONE)) for one in (model, twin))
        return f"{label} is {now}, against {then} in the reference. Within these rows, it"

    @property
    def sentence(self) -> str:
        trend, metric, model = self.trend, self.metric, self.study.model
        if trend is None:
            rows = "rows with outcomes" if self.study.has_outcomes else "rows"
            return f"Change can't be judged, as fewer than two {self.line.unit}s have {rows}."
        step, subject = trend.step, self._subject
        if not isinstance(step.difference, Estimate):
            return f"{subject} can't be compared between {' and '.join(trend.names)}. {caveat(step.difference)}"
        ends = zip((step.before, step.after), trend.names, strict=True)
        first, second = (f"{value_text(metric, result)} ({name})" for result, name in ends)
        parts, results = self.line.own.parts, self.results(self.line.own, model)
        named = [f"{parts[at].value} ({value_text(metric, results[at])})" for at in trend.odd[:MOST_PERIODS_NAMED]]
        odd = ", ".join(named) + f" and {len(trend.odd) - len(named)} more" * (len(trend.odd) > len(named))
        did, done = ("rose", "risen") if step.difference.value > 0 else ("fell", "fallen")
        if trend.has_stepped:
            text = f"{did} from {first} to {second}, which is more than chance"
        elif step.p_value is None:
            text = f"was {first}, then {second}. That can't be tested: {step.difference.no_interval}"
        elif step.p_value < SIGNIFICANCE:
            text = f"may have {done} from {first} to {second}, but that could still be chance"
        else:
            text = f"shows no clear {'trend' if odd else 'change'}: {first}, then {second}"
        way = "Above 0, predictions run too high." if metric in BIASES else self.bias_shift
        return " ".join(filter(None, (f"{subject} {text}.", f"It stands out in {odd}." * bool(odd), way)))

    @property
    def remark(self) -> str:
        line, picked, texts = self.line, self.study.analysis.looks.period, []
        if picked and picked is not line.by:
            cause = f"that would make over {MOST_PERIODS} periods" if line.by else "it holds no dates"
            texts.append(f"{quoted(line.column)} is not cut by {picked}, as {cause}.")
        if self.study.has_outcomes and (pending := float((line.own.sizes - line.own.judged).sum())):
            texts.append(f"{counted(pending)} with no outcome can't be judged.")
        if line.own.undated:
            texts.append(f"{counted(line.own.undated)} with no time in {quoted(line.column)} can't be placed.")
        return " ".join(texts)

    @property
    def tracks(self) -> list[Track]:
        """In the order of time."""
        return sorted(filter(None, (self.line.earlier, self.line.own)), key=lambda track: track.places[:1].tolist())

    @property
    def sheet(self) -> Sheet:
        line, models, rows, tips = self.line, self.study.models, list[tuple[Entry, ...]](), []
        has_pending = self.study.has_outcomes and any((one.judged < one.sizes).any() for one in self.tracks)
        for track in self.tracks:
            figures = zip(*(self.results(track, model) for model in models), strict=True)
            for part, size, judged, own in zip(track.parts, track.sizes, track.judged, figures, strict=True):
                if own[0] is None:
                    continue
                is_earlier, pending = track is line.earlier, (size - judged) * has_pending
                count = Number(size - pending)
                rows.append((part.value + " (ref.)" * is_earlier, count, *(Figure(self.metric, one) for one in own)))
                remarks = (
                    "In the reference." * is_earlier,
                    f"Rows with no outcome: {amount(pending)}." * bool(pending),
                )
                tips.append("\n".join(dict.fromkeys(filter(None, (*remarks, *map(caveat, own))))))
        names = [model.name for model in models] if len(models) > 1 else [self.label]
        headers = (capitalised(line.unit), "Rows judged" if has_pending else "Rows", *names)
        return Sheet(headers, tuple(rows), tuple(tips), f"{self.label} by {line.unit} of {quoted(line.column)}")

    def rows_at(self, place: int) -> InPeriod | None:
        """Those of a row of the sheet. The reference's are not in the table of rows."""
        track, part = [(track, part) for track in self.tracks for part in track.parts][place]
        return InPeriod(part.value) if track is self.line.own else None

    @property
    def plain(self) -> Json:
        line, periods = self.line, []
        for track in self.tracks:
            for at, part in enumerate(track.parts):
                figures = ((model.name, plain_result(self.result(part, model))) for model in self.study.models)
                models = [{"name": name, "metrics": {self.metric.key: figure}} for name, figure in figures]
                where = {"value": part.value, "in_reference": track is line.earlier}
                periods.append(where | {"rows": plain_number(track.sizes[at]), "models": models})
        found = {"column": line.column, "period": line.by, "metric": self.metric.key, "undated": line.own.undated}
        if self.effort is Effort.FULL and (trend := self.trend):
            change = plain_result(trend.step.difference) | {"between": trend.names, "is_clear": trend.has_stepped}
            odd = [line.own.parts[at].value for at in trend.odd]
            return found | {"change": change, "stand_out": odd, "periods": periods}
        return found | {"periods": periods}


def periods_sheet(results: Results) -> Sheet:
    return Course(results.study, results.effort).sheet


def bias_shift(study: Study) -> str:
    """Takes full effort."""
    return Course(study, Effort.FULL).bias_shift if has_periods(study) else ""


def asked_course(results: Results) -> Course | None:
    """For the terminal and the JSON, where a file that merely has dates should cost nothing more."""
    study, looks = results.study, results.study.analysis.looks
    is_asked = looks.period or looks.time_metric or reference_of(study)
    if not (is_asked and has_periods(study)):
        return None
    return Course(study, results.effort, results.metrics if results.asked else ())
