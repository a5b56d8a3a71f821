"""Work that grows with more than the rows."""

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


PARTS = (
    compute,
    clusters,
    weak_spots,
)
