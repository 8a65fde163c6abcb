"""Reads renders, and tells their error from the reference's noise."""

import importlib
import math
import statistics
from pathlib import Path

from .harness import WELKIN, Bench

Picture = list[list[float]]


def luminance(path: Path) -> Picture:
    images = importlib.import_module("OpenImageIO")
    # An ImageBuf would come from a cache, if the file was rewritten within a second.
    pixels = images.ImageInput.open(str(path)).read_image(images.FLOAT)
    rows: Picture = (pixels[..., :3] @ [0.2126, 0.7152, 0.0722]).tolist()
    return rows


def render_pair(bench: Bench, arguments: list[str], samples: int) -> tuple[list[Picture], float]:
    """Two references and their CPU seconds. Another sample count gives a pixel other paths."""
    pictures = []
    cpu_s = 0.0
    for count in (samples, samples + samples // 16):
        cpu_s += bench.once(WELKIN, "render", *arguments, "--quality", "reference",
                            "--samples", str(count), "-o", "reference.exr").cpu_s
        pictures.append(luminance(bench.folder / "reference.exr"))
    return pictures, cpu_s


def excess_error(ours: list[float], first: list[float], second: list[float]) -> tuple[float, float]:
    """Our relative RMS error, in which the references' noise cancels, and the noise of one."""
    ratios = [(a / own, b / own) for own, a, b in zip(ours, first, second)]
    error = statistics.fmean((a - 1) * (b - 1) for a, b in ratios)
    noise = statistics.fmean((a - b) ** 2 / 2 for a, b in ratios)
    return math.sqrt(max(error, 0)), math.sqrt(noise)
