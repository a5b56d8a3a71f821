"""Runs Sugarcube and its peers in turn, as whole processes, and prints each figure beside its target."""

import json
import math
import os
import subprocess
import sys
import time
from statistics import median

RUNS = 3
FRAME_MS = 16.7
missed = []


def run(*words):
    """Seconds, peak gigabytes and what was printed."""
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, *map(str, words)], stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, f"{words} failed"
    peak = usage.ru_maxrss / 1e9 * (1 if sys.platform == "darwin" else 1024)
    return time.perf_counter() - start, peak, json.loads(output or "null")


def report(measure, figure, target, met):
    print(f"{'met   ' if met else 'MISSED'}  {measure:<48} {target:<24} {figure}", flush=True)
    missed.extend([] if met else [measure])


def report_worst(measure, times, limit):
    worst = max(times, key=times.get)
    report(measure, f"{times[worst]:.1f} ms ({worst})", f"at most {limit} ms", times[worst] <= limit)
    print(" " * 10 + ", ".join(f"{name} {value:.1f}" for name, value in times.items()), flush=True)


def speed():
    from tests.benchmarks.data import predictions

    flags = ("--json", "--no-intervals", "--metrics", "roc_auc,average_precision")
    commands = {name: ("main.py", "evaluate", predictions(size), *flags) for name, size in (("ours", 10), ("small", 1))}
    commands |= {
        peer: ("-m", "tests.benchmarks.peers", peer, predictions(10))
        for peer in ("scikit_learn", "rapidstats", "polars_ds")
    }
    rounds = [{name: run(*words) for name, words in commands.items()} for _ in range(RUNS)]
    seconds, memory = ({name: median(one[name][part] for one in rounds) for name in commands} for part in (0, 1))

    model = rounds[0]["ours"][2]["models"][0]
    ours = (model["confusion"]["tp"], *(model["metrics"][key]["value"] for key in ("roc_auc", "average_precision")))
    for peer, tolerance in (("scikit_learn", 1e-10), ("rapidstats", 1e-4), ("polars_ds", 1e-4)):
        theirs = rounds[0][peer][2]
        assert all(math.isclose(a, b, rel_tol=tolerance) for a, b in zip(ours, theirs, strict=True)), (
            peer,
            ours,
            theirs,
        )

    times = seconds["scikit_learn"] / seconds["ours"]
    figure = f"{times:.2f} times: {seconds['ours']:.2f} s against {seconds['scikit_learn']:.2f} s"
    report("Against pandas and scikit-learn", figure, "5 times as fast", times >= 5)
    times = min(seconds["rapidstats"], seconds["polars_ds"]) / seconds["ours"]
    figure = f"{times:.2f} times: they took {seconds['rapidstats']:.2f} s and {seconds['polars_ds']:.2f} s"
    report("Against the faster of rapidstats and polars-ds", figure, "1.25 times as fast", times >= 1.25)
    figure = f"{memory['ours']:.2f} GB against {memory['scikit_learn']:.2f} GB"
    report("Peak memory", figure, "below scikit-learn's", memory["ours"] < memory["scikit_learn"])
    for name, amounts, most in (("time", seconds, 12), ("memory", memory, 10)):
        times = amounts["ours"] / amounts["small"]
        report(f"Ten times the rows: {name}", f"{times:.1f} times", f"at most {most} times", times <= most)


def window(scenario):
    return run("-m", "tests.benchmarks.window", scenario)


def guessing():
    seconds = median(run("-m", "tests.benchmarks.compute", "guessing")[2]["seconds"] for _ in range(RUNS))
    report("Guessing the roles, ten million rows", f"{seconds:.2f} s", "under 0.5 s", seconds < 0.5)


def live():
    large = window("ten_million")[2]
    report_worst("A cutoff move on every tab, ten million rows", large["moves"], FRAME_MS)
    report_worst("The longest freeze, ten million rows", large["freezes"], 100)
    report_worst("A cutoff move on every tab, a million rows", window("one_million")[2], FRAME_MS)
    report_worst("A cutoff move with five models, a million rows", window("five_models")[2], FRAME_MS)


def rules():
    found = window("rules")[2]
    report_worst("The cutoff of a review zone, ten million rows", found["cutoff"], FRAME_MS)
    report_worst("The start of a review zone, ten million rows", found["review"], FRAME_MS)
    report_worst("The number of top rows, ten million rows", found["top"], FRAME_MS)
    report_worst("The longest freeze for a top N, ten million rows", found["freeze"], 100)


def over_time():
    report_worst("A cutoff move on Over time, ten million rows", window("over_time")[2], FRAME_MS)


def exploring():
    report_worst("Zooming and brushing, ten million rows", window("exploring")[2], 100)


def clusters():
    seconds = run("-m", "tests.benchmarks.compute", "clustered")[2]["intervals"]
    report("All intervals, 100,000 clusters in a million rows", f"{seconds:.2f} s", "under 3 s", seconds < 3)
    report_worst("A cutoff move on every tab, 100,000 clusters", window("clustered")[2], FRAME_MS)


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
    report_worst("A cutoff move on Segments, a million rows by 20", window("weak_spots")[2], FRAME_MS)


def launch():
    seconds = median(run("-m", "tests.benchmarks.launch")[0] for _ in range(5))
    report("From launch to the first window", f"{seconds:.2f} s", "at most 1 s", seconds <= 1)


def parquet():
    _, peak, found = window("fifty_million")
    figure = f"opens in {found['seconds']:.1f} s with {peak:.1f} GB, a move takes {found['move']:.1f} ms"
    report("A Parquet file of 50 million rows", figure, "opens, and stays live", found["move"] <= FRAME_MS)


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


def endurance():
    found = window("many_files")[2]
    figure = f"{found['early']:.0f} MB after 50 files, {found['late']:.0f} MB after 200"
    report("Opening 200 files in a row", figure, "flat (within 10%)", found["late"] <= 1.1 * found["early"])


PARTS = {
    part.__name__: part
    for part in (
        speed,
        guessing,
        live,
        exploring,
        rules,
        over_time,
        launch,
        parquet,
        compute,
        clusters,
        weak_spots,
        endurance,
    )
}

if __name__ == "__main__":
    # In a process of its own, since a child's peak memory starts from its parent's.
    run("-m", "tests.benchmarks.data")
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
    sys.exit(bool(missed))
