"""Work that grows with more than the rows."""

import os
from statistics import median

from tests.benchmarks.measuring import RUNS, report, run


def compute():
    found = run("-m", "tests.benchmarks.compute", "plain")[2]
    report("A search, a million rows", f"{found['search']:.2f} s", "under 1 s", found["search"] < 1)
    report("All intervals, a million rows", f"{found['intervals']:.2f} s", "under 3 s", found["intervals"] < 3)
    figure = f"{found['fit']:.2f} s against {found['statsmodels']:.2f} s"
    report(
        "A linear fit, a million rows by 20",
        figure,
        "twice statsmodels' time",
        found["fit"] <= 2 * found["statsmodels"],
    )


def clusters():
    seconds = run("-m", "tests.benchmarks.compute", "clustered")[2]["intervals"]
    report("All intervals, 100,000 clusters in a million rows", f"{seconds:.2f} s", "under 3 s", seconds < 3)


def weak_spots():
    from tests.benchmarks.data import MILLION, with_a_weak_spot

    def ours(path):
        flags = ("--json", "--no-intervals", "--metrics", "recall", "--weak-spots")
        runs = [run("main.py", "evaluate", path, *flags) for _ in range(RUNS)]
        assert runs[0][2]["weak_spots"][0]["where"] == ["kind_0=a", "kind_2=b"]
        return median(one[0] for one in runs)

    seconds = ours(with_a_weak_spot())
    report("Weak spots, a million rows by 20", f"{seconds:.2f} s", "under 3 s", seconds < 3)
    # sliceline takes over 5 GB for each 100,000 of these rows, so it can't be given the million.
    tenth = with_a_weak_spot(MILLION // 10)
    seconds, (theirs, peak, _) = ours(tenth), run("-m", "tests.benchmarks.peers", "sliceline", tenth)
    figure = f"{theirs / seconds:.1f} times: {seconds:.2f} s against {theirs:.1f} s and {peak:.1f} GB"
    report("Against sliceline, 100,000 rows by 20", figure, "10 times as fast", theirs >= 10 * seconds)


def many_models():
    from tests.benchmarks import answers, data

    for task, kind in (("binary", "two classes"), ("multiclass", "five classes"), ("regression", "amounts")):
        path = data.a_hundred_models(task)
        runs = [run("main.py", "evaluate", path, "--json") for _ in range(RUNS)]
        answers.check_models(runs[0][2], path)
        seconds = median(one[0] for one in runs)
        report(f"100 models on 10,000 rows, {kind}", f"{seconds:.1f} s", "at most 10 s", seconds <= 10)


def wide_rows():
    from tests.benchmarks import answers, data

    def timed(path):
        written = data.FOLDER / "written.csv"
        seconds = median(run("main.py", "evaluate", path, "--json", "--rows", written)[0] for _ in range(RUNS))
        answers.check_rows(written, path)
        return seconds

    narrow, wide = timed(data.wide(1_000)), timed(data.wide(10_000))
    figure = f"{wide / narrow:.1f} times: {wide:.1f} s against {narrow:.1f} s"
    report("--rows with ten times the columns", figure, "at most 12 times", wide <= 12 * narrow)


def many_classes():
    from tests.benchmarks import answers, data

    path = data.a_thousand_classes()
    seconds, peak, found = run("main.py", "evaluate", path, "--segment", "site", "--json")
    answers.check_classes(found, path)
    report("1,000 classes by 50 segments, as JSON", f"{peak:.2f} GB, in {seconds:.0f} s", "at most 2 GB", peak <= 2)


def logistic_fit():
    from tests.benchmarks import answers, data

    fit = ("main.py", "fit", data.a_hundred_levels(), "--actual", "outcome", "--term", "branch", "--term", "age")

    def cpu_seconds():
        before = os.times()
        run(*fit, "--json")
        after = os.times()
        return after.children_user + after.children_system - before.children_user - before.children_system

    seconds, written = median(cpu_seconds() for _ in range(RUNS)), data.FOLDER / "written.csv"
    answers.check_fit(run(*fit, "--json", "--rows", written)[2], written)
    report("A logistic fit, 500,000 rows with 100 levels", f"{seconds:.1f} CPU s", "at most 10 CPU s", seconds <= 10)


PARTS = (
    compute,
    clusters,
    weak_spots,
    many_classes,
    many_models,
    wide_rows,
    logistic_fit,
)
