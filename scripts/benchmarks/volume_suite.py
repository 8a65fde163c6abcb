"""Volumetric clouds: times, the gain over the reference, and the reference beside Cycles."""

import json
import math
import re
import statistics

from .harness import WELKIN, Bench, row
from .pictures import excess_error, luminance, render_pair

TIMED = [("`cumulus`, 1920x1080, PNG", ["-o", "sky.png"]),
         ("`cumulus`, 960x540, `draft`",
          ["--size", "960x540", "--quality", "draft", "-o", "sky.png"]),
         ("`cumulus`, 4096x2048 panorama, EXR",
          ["--camera", "equirectangular", "--size", "4096x2048", "-o", "sky.exr"])]

# The middle of the picture, with the same rays as the whole.
WIDTH, HEIGHT = 96, 54
FOV_DEG = 2 * math.degrees(math.atan(math.tan(math.radians(30)) * WIDTH / 1920))
SAMPLES = 128

SPHERE = {"quality": "reference", "image": {"width": 64, "height": 64},
          "camera": {"elevation_deg": 0, "altitude_m": 3000, "fov_deg": 5.88},
          "sun": {"azimuth_deg": 90, "elevation_deg": 0},
          "sky": {"type": "color", "color": [0, 0, 0]},
          "clouds": [{"type": "volumetric", "genus": "shapes", "detail": 0,
                      "extinction_per_m": 0.16, "phase": {"type": "hg", "g": 0.85},
                      "shapes": [{"center_m": [0, 4000, 3000], "radii_m": [200, 200, 200]}]}]}


def gain_over_reference(bench: Bench) -> None:
    scene = ["cumulus", "--set", "camera.elevation_deg=12"]
    fast = bench.once(WELKIN, "render", *scene, "-o", "fast.exr")
    left, top = (1920 - WIDTH) // 2, (1080 - HEIGHT) // 2
    ours = [value for line in luminance(bench.folder / "fast.exr")[top:top + HEIGHT]
            for value in line[left:left + WIDTH]]
    crop = [*scene, "--size", f"{WIDTH}x{HEIGHT}", "--set", f"camera.fov_deg={FOV_DEG}"]
    setup_s = bench.once(WELKIN, "render", *crop, "--quality", "reference", "--samples", "1",
                         "-o", "setup.exr").cpu_s
    pictures, cpu_s = render_pair(bench, crop, SAMPLES)
    first, second = ([value for line in picture for value in line] for picture in pictures)
    error, noise = excess_error(ours, first, second)
    # An error that is lost in the reference's noise is taken to be as large as that allows.
    error = max(error, noise / len(ours) ** 0.25)
    equal_s = (cpu_s / 2 - setup_s) * (noise / error) ** 2 * 1920 * 1080 / len(ours)
    row(f"`cumulus` at {error:.1%} error a pixel", f"{fast.cpu_s:.1f} s",
        f"`reference`: {equal_s:.0f} s", equal_s / fast.cpu_s)


def reference_beside_cycles(bench: Bench) -> None:
    script = bench.peer_file("cycles_sphere.py")
    if script is None:
        return
    output = bench.once("blender", "-b", "--factory-startup", "-P", script, "--",
                        "64", "90", "0.85", "64").output
    peer = {name: float(value) for name, value in re.findall(r"(\w+)=([\d.e+-]+)", output)}
    their_s = peer["cpu_s_at_1pct"]
    (bench.folder / "sphere.json").write_text(json.dumps(SPHERE), encoding="utf-8")
    pictures, cpu_s = render_pair(bench, ["sphere.json"], 256)
    first, second = ([value for line in picture for value in line] for picture in pictures)
    variance = sum((a - b) ** 2 for a, b in zip(first, second)) / (2 * len(first)) ** 2
    our_s = cpu_s * variance / statistics.fmean(first + second) ** 2 / 0.01 ** 2
    row("`reference`, a sphere of optical diameter 64 to 1%", f"{our_s:.2f} s",
        f"Cycles: {their_s:.2f} s", their_s / our_s)


def times(bench: Bench) -> None:
    script = bench.peer_file("blender_sky.py")
    peer = script and bench.best("blender", "-b", "--factory-startup", "-t", "1", "-P", script,
                                 "--", "--out", bench.folder / "peer.exr")
    timings = [bench.best(WELKIN, "render", "cumulus", *arguments, "--threads", "1")
               for _, arguments in TIMED]
    for (job, _), ours in zip(TIMED, timings):
        if peer:
            row(job, ours, f"Blender's clear panorama: {peer}", peer.cpu_s / ours.cpu_s)
        else:
            row(job, ours)
    for preset in "storm", "rain-shafts", "rainbow", "halo", "watery-sun":
        ours = bench.best(WELKIN, "render", preset, "-o", "sky.png", "--threads", "1")
        row(f"`{preset}`, 1920x1080, PNG", ours, "`cumulus`", timings[0].cpu_s / ours.cpu_s)


def run(bench: Bench) -> None:
    times(bench)
    gain_over_reference(bench)
    reference_beside_cycles(bench)
