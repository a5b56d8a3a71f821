"""How quickly the window answers. The scenarios are in window.py."""

from statistics import median

from tests.benchmarks.data import predictions
from tests.benchmarks.measuring import RUNS, report, report_worst, run
from tests.helpers import SAMPLES, SUGAR_CUBES

FRAME_MS = 16.7


def window(scenario):
    return run("-m", "tests.benchmarks.window", scenario)


def live():
    large = window("ten_million")[2]
    report_worst("A cutoff move on every tab, ten million rows", large["moves"], FRAME_MS)
    report_worst("The longest freeze, ten million rows", large["freezes"], 100)
    report_worst("A cutoff move on every tab, a million rows", window("one_million")[2], FRAME_MS)
    report_worst("A cutoff move with five models, a million rows", window("five_models")[2], FRAME_MS)
    report_worst("A cutoff move on every tab, 100,000 clusters", window("clustered")[2], FRAME_MS)
    report_worst("A cutoff move on Segments, a million rows by 20", window("weak_spots")[2], FRAME_MS)


def exploring():
    report_worst("Zooming and brushing, ten million rows", window("exploring")[2], 100)


def rules():
    found = window("rules")[2]
    report_worst("The cutoff of a review zone, ten million rows", found["cutoff"], FRAME_MS)
    report_worst("The start of a review zone, ten million rows", found["review"], FRAME_MS)
    report_worst("The number of top rows, ten million rows", found["top"], FRAME_MS)
    report_worst("The longest freeze for a top N, ten million rows", found["freeze"], 100)


def over_time():
    report_worst("A cutoff move on Over time, ten million rows", window("over_time")[2], FRAME_MS)


def launch():
    seconds = median(run("-m", "tests.benchmarks.launch")[0] for _ in range(5))
    report("From launch to the first window", f"{seconds:.2f} s", "at most 1 s", seconds <= 1)


def first_file():
    files = {"sugar cubes": SUGAR_CUBES, "amounts": SAMPLES / "advertising.csv", "ten million rows": predictions(10)}
    freezes = {
        name: median(run("-m", "tests.benchmarks.first_file", path)[2] for _ in range(RUNS))
        for name, path in files.items()
    }
    report_worst("The longest freeze when the first file opens", freezes, 100)


def parquet():
    _, peak, found = window("fifty_million")
    figure = f"opens in {found['seconds']:.1f} s with {peak:.1f} GB, a move takes {found['move']:.1f} ms"
    report("A Parquet file of 50 million rows", figure, "opens, and stays live", found["move"] <= FRAME_MS)


def fifty_million():
    report_worst("A cutoff move on every tab, 50 million rows", window("fifty_million_dated")[2], FRAME_MS)


def endurance():
    found = window("many_files")[2]
    figure = f"{found['early']:.0f} MB after 50 files, {found['late']:.0f} MB after 200"
    report("Opening 200 files in a row", figure, "flat (within 10%)", found["late"] <= 1.1 * found["early"])


PARTS = (
    live,
    exploring,
    rules,
    over_time,
    launch,
    first_file,
    parquet,
    fifty_million,
    endurance,
)
