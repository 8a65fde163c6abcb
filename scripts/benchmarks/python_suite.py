"""Random cloudy fisheye drafts from one Python process: their time, and the process's memory."""

import importlib
import resource
import statistics
import sys
import time
from pathlib import Path

from .harness import WELKIN, Bench, row

SKIES, GROUP = 1000, 100


def resident_mb() -> float:
    pages = int(Path("/proc/self/statm").read_text(encoding="ascii").split()[1])
    return pages * resource.getpagesize() / 1e6


def run(_: Bench) -> None:
    sys.path.insert(0, str(WELKIN.parent / "python"))
    welkin = importlib.import_module("welkin")
    for first in range(0, SKIES, GROUP):
        times_s, sizes_mb = [], []
        for seed in range(first, first + GROUP):
            start_s = time.process_time()
            welkin.random_scene(seed, cover=(0.1, 1)).render(size=(256, 256), quality="draft")
            times_s.append(time.process_time() - start_s)
            sizes_mb.append(resident_mb())
        row(f"256x256 drafts {first} to {first + GROUP - 1}",
            f"mean {statistics.fmean(times_s):.3f} s, most {max(times_s):.2f} s, "
            f"median {statistics.median(sizes_mb):.0f} MB")
