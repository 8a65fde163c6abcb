"""`standard` against the reference, on cloudy blocks. It fails past 3% in the mean or 7% RMS."""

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
    "altocumulus-low-sun": ["clear", "seed=41",
                            'clouds=[{"type": "volumetric", "genus": "altocumulus"}]', HG,
                            'camera={"azimuth_deg": 0, "elevation_deg": 20, "fov_deg": 60}',
                            'sun={"azimuth_deg": 60, "elevation_deg": 8}'],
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
REFERENCE_SAMPLES = (384, 390)  # Another count gives a pixel other paths.
# These take so many times the samples, since few of their paths find the sun.
NOISY = {"dusk": 4, "halo": 2, "inside-a-deck": 2, "overcast": 2, "mackerel": 2, "cirrus": 2,
         "altocumulus-low-sun": 2}


def blocks(picture: Picture, split: int) -> list[float]:
    """Its means in a grid that is `split` times as fine as the usual one."""
    side = len(picture) // (ROWS * split)
    return [statistics.fmean(value for line in picture[y * side:(y + 1) * side]
                             for value in line[x * side:(x + 1) * side])
            for y in range(ROWS * split) for x in range(COLUMNS * split)]


def cloudy_blocks(pictures: list[Picture], opacity: Picture, split: int) -> list[list[float]]:
    clouds = blocks(opacity, split)
    return [[value for value, cloud in zip(blocks(picture, split), clouds) if cloud >= 0.3]
            for picture in pictures]


def reference(bench: Bench, name: str, scene: list[str], samples: int) -> Picture:
    path = (bench.references or bench.folder) / f"{name}-{samples}.exr"
    if not path.exists():
        bench.once(WELKIN, "render", *scene, "--size", "128x72", "--quality", "reference",
                   "--samples", str(samples), "-o", "reference.exr")
        shutil.move(bench.folder / "reference.exr", path)
    return luminance(path)


def run(bench: Bench) -> None:
    missed = []
    by_pixel = []
    for name, (preset, *changes) in CASES.items():
        if bench.cases and name not in bench.cases:
            continue
        scene = [preset, *(word for change in [*changes, "sun.disc=false"]
                           for word in ("--set", change))]
        references = [reference(bench, name, scene, samples * NOISY.get(name, 1))
                      for samples in REFERENCE_SAMPLES]
        bench.once(WELKIN, "render", *scene, "--size", "1280x720", "-o", "fast.exr",
                   "--pass", "opacity=opacity.exr")
        opacity = luminance(bench.folder / "opacity.exr")
        pictures = [luminance(bench.folder / "fast.exr"), *references]
        ours, first, second = cloudy_blocks(pictures, opacity, 1)
        mean = 2 * sum(ours) / sum(first + second) - 1
        error, noise = excess_error(ours, first, second)
        by_pixel.append(excess_error(*cloudy_blocks(pictures, opacity, 4))[0])
        row(f"`{name}`", f"mean {mean:+.1%}, blocks {error:.1%} RMS",
            f"pixels {by_pixel[-1]:.1%}, noise in blocks {noise:.0%}")
        if abs(mean) > 0.03 or error > 0.07:
            missed.append(name)
    row("The median scene, by the reference's pixels", f"{statistics.median(by_pixel):.1%} RMS")
    if missed:
        sys.exit(f"standard quality is too far from the reference in {', '.join(missed)}")
