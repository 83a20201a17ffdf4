"""Time and memory of one call."""

import ctypes
import gc
import re
import statistics
import sys
import time
from pathlib import Path


def seconds(*calls, budget=1.0):
    """The median time of each call. They take turns, so that noise falls on all alike."""
    times, start = [[] for _ in calls], time.perf_counter()
    while len(times[0]) < 3 or (time.perf_counter() - start < budget and len(times[0]) < 200):
        for call, taken in zip(calls, times, strict=True):
            before = time.perf_counter()
            call()
            taken.append(time.perf_counter() - before)
    return [statistics.median(taken) for taken in times]


def peak_megabytes(call):
    """How far the process's resident memory rises during a call. Linux only."""
    if sys.platform != "linux":
        return float("nan")

    def high_water():
        return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024

    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")  # resets this process's high-water mark
    before = high_water()
    call()
    return high_water() - before


def duration(taken):
    return f"{taken:.3g} s" if taken >= 1 else f"{1000 * taken:.3g} ms"


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*cells):
    row(*cells)
    print("|" + "---|" * len(cells))
