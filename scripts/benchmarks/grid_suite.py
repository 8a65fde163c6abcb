"""Grids: Disney's cloud against Cycles and the reference, a large grid, and an export read back.

The cloud is looked for beside the peers' folder, in reference/volumes.
"""

import json
import math
import statistics
import sys
from pathlib import Path
from typing import Any

from .harness import WELKIN, Bench, row
from .pictures import luminance, render_pair

SUNS = {"from the side": (245, 35), "from the front": (170, 60), "low, from the side": (90, 4),
        "from behind": (20, 15)}
GOAL = 0.08


def values(bench: Bench, name: str) -> list[float]:
    return [value for line in luminance(bench.folder / name) for value in line]


def save(bench: Bench, name: str, scene: dict[str, Any]) -> str:
    (bench.folder / name).write_text(json.dumps(scene), encoding="utf-8")
    return name


def cycles_pair(bench: Bench, script: Path, cloud: Path,
                sun: tuple[int, int]) -> tuple[list[list[float]], float]:
    """Two pictures, and the CPU seconds of one without Blender's start."""
    pictures, seconds = [], []
    for seed in (11, 12):
        output = bench.once("blender", "-b", "--factory-startup", "-P", script, "--", cloud,
                            "cycles.exr", "48", "--sun", *map(str, sun), "--seed", str(seed)).output
        pictures.append(values(bench, "cycles.exr"))
        seconds.append(float(output.partition("\nrender: ")[2].split()[0]))
    return pictures, statistics.fmean(seconds)


def disney(bench: Bench, script: Path) -> bool:
    """Errors are RMS over the pixels that are 30% cloud, as a share of their mean."""
    cloud = script.parent.parent / "reference/volumes/wdas_cloud_sixteenth.vdb"
    missed = False
    for name, sun in SUNS.items():
        scene = save(bench, "disney.json", {
            "image": {"width": 192, "height": 128}, "ground": {"type": "black"},
            "camera": {"elevation_deg": 5, "fov_deg": 26, "altitude_m": 1200},
            "sun": {"azimuth_deg": sun[0], "elevation_deg": sun[1], "illuminance_lux": 1e4,
                    "disc": False},
            "sky": {"air_density": 0, "ozone_du": 0, "aerosol": {"optical_depth": 0}},
            "clouds": [{"type": "grid", "file": str(cloud), "up": "y", "scale": 3.6,
                        "position_m": [0, 4000, 1300], "extinction_per_m": 0.08,
                        "phase": {"type": "hg", "g": 0.85}}]})
        bench.once(WELKIN, "render", scene, "-o", "fast.exr", "--pass", "opacity=opacity.exr")
        timing = bench.best(WELKIN, "render", scene, "-o", "fast.exr", "--threads", "1")
        cloudy = [i for i, value in enumerate(values(bench, "opacity.exr")) if value > 0.3]
        ours = values(bench, "fast.exr")
        pictures, pair_s = render_pair(bench, [scene], 320)
        first, second = ([value for line in picture for value in line] for picture in pictures)
        (one, other), cycles_s = cycles_pair(bench, script, cloud, sun)
        level = statistics.fmean((first[i] + second[i]) / 2 for i in cloudy)
        error = math.sqrt(max(statistics.fmean(
            (first[i] - ours[i]) * (second[i] - ours[i]) for i in cloudy), 0)) / level
        noise = statistics.fmean((one[i] - other[i]) ** 2 / 2 for i in cloudy) / level ** 2
        needed_s = cycles_s * noise / GOAL ** 2
        mean = 2 * sum(ours) / sum(first + second) - 1
        traced = sum(first + second) / sum(one + other) - 1
        row(f"Disney's cloud, lit {name}", f"{timing}; mean {mean:+.1%}, pixels {error:.1%} RMS",
            f"Cycles to 8%: {needed_s:.0f} s; `reference` is {traced:+.1%} from it",
            needed_s / timing.cpu_s)
        own_noise = statistics.fmean((first[i] - second[i]) ** 2 / 2 for i in cloudy) / level ** 2
        own_s = pair_s / 2 * own_noise / GOAL ** 2
        row("The same by `reference`, to 8%", f"{own_s:.0f} s", "Cycles", needed_s / own_s)
        missed |= abs(traced) > 0.02 or abs(mean) > 0.03 or error > GOAL
    return missed


def exported(bench: Bench) -> bool:
    view = {"camera": {"elevation_deg": 20, "fov_deg": 40},
            "sun": {"azimuth_deg": 250, "elevation_deg": 35}}
    original = save(bench, "one.json", {**view, "clouds": [
        {"type": "cloud", "genus": "cumulus", "seed": 3, "position_m": [0, 4000], "width_m": 1800,
         "height_m": 1000}]})
    back = save(bench, "back.json", {**view, "clouds": [{"type": "grid", "file": "cloud.vdb"}]})

    def opacity(scene: str) -> list[float]:
        bench.once(WELKIN, "render", scene, "--size", "320x180", "--quality", "draft",
                   "--samples", "4", "-o", "sky.exr", "--pass", "opacity=opacity.exr")
        return values(bench, "opacity.exr")

    truth = opacity(original)
    errors = {}
    for voxel_m in (20, 10, 5):
        timing = bench.once(WELKIN, "export", original, "--voxel", str(voxel_m), "-o", "cloud.vdb")
        errors[voxel_m] = math.dist(truth, opacity(back)) / math.sqrt(len(truth))
        row(f"Exporting a cumulus in voxels of {voxel_m} m",
            f"{timing}; opacity {errors[voxel_m]:.3f} RMS")
    bench.once(WELKIN, "export", original, "--voxel", "1.8", "-o", "cloud.vdb")
    row("The same in voxels of 1.8 m, read and rendered at 1920x1080",
        bench.once(WELKIN, "render", back, "--set", "camera.fov_deg=26", "-o", "sky.png"))
    return errors[10] > 0.03


def run(bench: Bench) -> None:
    missed = exported(bench)
    if script := bench.peer_file("cycles_cloud.py"):
        missed |= disney(bench, script)
    if missed:
        sys.exit("a grid is further from the truth than its goal")
