"""`standard` against the reference, on cloudy blocks. It fails past 5% in the mean or 10% RMS."""

import shutil
import statistics
import sys

from .harness import WELKIN, Bench, row
from .pictures import Picture, excess_error, luminance

# The reference finds the sun through droplets' sharp peak with much noise, so most cases have `hg`.
HG = 'clouds.0.phase={"type": "hg"}'
LONE_TOWER = ('clouds=[{"type": "cloud", "genus": "congestus", "at": {"distance_m": 7000}, '
              '"extinction_per_m": 0.04, "phase": {"type": "hg"}}]')
CASES = {
    "cumulus": ["cumulus"],
    "cumulus-backlit": ["cumulus", HG, "sun.azimuth_deg=10", "sun.elevation_deg=28"],
    "storm": ["storm"],
    "rain-shafts": ["rain-shafts"],
    "rainbow": ["rainbow"],
    "halo": ["halo"],
    "watery-sun": ["watery-sun"],
    "cumulus-sunset": ["cumulus", HG, "sun.azimuth_deg=290", "sun.elevation_deg=3"],
    "overcast": ["overcast"],
    "tower-in-haze": ["cumulus", LONE_TOWER, "sun.azimuth_deg=0", "sun.elevation_deg=20",
                      "sky.aerosol.optical_depth=0.4"],
    "sun-rays": ["sun-rays", HG],
    "mackerel": ["mackerel", HG],
    "cirrus": ["cirrus"],
    "fly-through": ["fly-through", HG, "animation={}"],
    "orbit": ["orbit", HG, 'clouds.0={"type": "volumetric"}'],
    "inside-a-deck": ["clear", 'clouds=[{"type": "volumetric", "genus": "uniform"}]', HG,
                      "camera.altitude_m=1010", "camera.elevation_deg=0"],
    "fog": ["cumulus", HG, 'sky.fog={"visibility_m": 600, "height_m": 80}'],
    "noon-fisheye": ["cumulus", HG, "seed=31", "sun.elevation_deg=80",
                     'camera={"type": "fisheye"}'],
    "dusk": ["pink-dusk", HG, "sun.elevation_deg=-4"],
    "towering-in-haze": ["towering", HG, "sky.aerosol.optical_depth=0.5", "camera.azimuth_deg=288"],
}
COLUMNS, ROWS = 32, 18
REFERENCE_SAMPLES = (96, 102)  # Another count gives a pixel other paths.


def blocks(picture: Picture) -> list[float]:
    side = len(picture) // ROWS
    return [statistics.fmean(value for line in picture[y * side:(y + 1) * side]
                             for value in line[x * side:(x + 1) * side])
            for y in range(ROWS) for x in range(COLUMNS)]


def reference(bench: Bench, name: str, scene: list[str], samples: int) -> Picture:
    path = (bench.references or bench.folder) / f"{name}-{samples}.exr"
    if not path.exists():
        bench.once(WELKIN, "render", *scene, "--size", "128x72", "--quality", "reference",
                   "--samples", str(samples), "-o", "reference.exr")
        shutil.move(bench.folder / "reference.exr", path)
    return luminance(path)


def run(bench: Bench) -> None:
    missed = []
    for name, (preset, *changes) in CASES.items():
        if bench.cases and name not in bench.cases:
            continue
        scene = [preset, *(word for change in [*changes, "sun.disc=false"]
                           for word in ("--set", change))]
        references = [reference(bench, name, scene, samples) for samples in REFERENCE_SAMPLES]
        bench.once(WELKIN, "render", *scene, "--size", "1280x720", "-o", "fast.exr",
                   "--pass", "opacity=opacity.exr")
        opacity = blocks(luminance(bench.folder / "opacity.exr"))
        ours, first, second = (
            [value for value, cloud in zip(blocks(picture), opacity) if cloud >= 0.3]
            for picture in [luminance(bench.folder / "fast.exr"), *references])
        mean = 2 * sum(ours) / sum(first + second) - 1
        error, noise = excess_error(ours, first, second)
        row(f"`{name}`", f"mean {mean:+.1%}, blocks {error:.1%} RMS", f"noise {noise:.0%}")
        if abs(mean) > 0.05 or error > 0.1:
            missed.append(name)
    if missed:
        sys.exit(f"standard quality is too far from the reference in {', '.join(missed)}")
