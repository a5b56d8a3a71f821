"""Runs a whole process, and prints a figure beside its target."""

import json
import os
import subprocess
import sys
import time

RUNS = 3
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
