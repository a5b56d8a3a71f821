"""From a large file to its figures, beside peers."""

import math
from statistics import median

from tests.benchmarks.measuring import RUNS, report, run


def speed():
    from tests.benchmarks.data import predictions

    flags = ("--json", "--no-intervals", "--metrics", "roc_auc,average_precision")
    commands = {name: ("main.py", "evaluate", predictions(size), *flags) for name, size in (("ours", 10), ("small", 1))}
    commands |= {
        peer: ("-m", "tests.benchmarks.peers", peer, predictions(10))
        for peer in ("scikit_learn", "rapidstats", "polars_ds", "bare")
    }
    commands["no_flags"] = ("main.py", "evaluate", predictions(10), "--json")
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
    report("Against pandas and scikit-learn", figure, "10 times as fast", times >= 10)
    assert math.isclose(rounds[0]["bare"][2][0], ours[1], rel_tol=1e-10)
    times = seconds["scikit_learn"] / seconds["bare"]
    print(f"{'':10}a bare script, for two columns and the area alone: {times:.2f} times, {seconds['bare']:.2f} s")
    times = min(seconds["rapidstats"], seconds["polars_ds"]) / seconds["ours"]
    figure = f"{times:.2f} times: they took {seconds['rapidstats']:.2f} s and {seconds['polars_ds']:.2f} s"
    report("Against the faster of rapidstats and polars-ds", figure, "2 times as fast", times >= 2)
    share = memory["ours"] / memory["scikit_learn"]
    figure = f"{share:.2f}: {memory['ours']:.2f} GB against {memory['scikit_learn']:.2f} GB"
    report("Peak memory, against scikit-learn's", figure, "at most 0.4", share <= 0.4)
    assert rounds[0]["no_flags"][2]["models"][0]["metrics"]["roc_auc"]["low"] < ours[1]
    figure = f"{seconds['no_flags']:.2f} s"
    report("The guesses, every figure and every interval", figure, "at most 3 s", seconds["no_flags"] <= 3)
    for name, amounts, most in (("time", seconds, 12), ("memory", memory, 10)):
        times = amounts["ours"] / amounts["small"]
        report(f"Ten times the rows: {name}", f"{times:.1f} times", f"at most {most} times", times <= most)


def guessing():
    seconds = median(run("-m", "tests.benchmarks.compute", "guessing")[2]["seconds"] for _ in range(RUNS))
    report("Guessing the roles, ten million rows", f"{seconds:.2f} s", "under 0.5 s", seconds < 0.5)


PARTS = (
    speed,
    guessing,
)
