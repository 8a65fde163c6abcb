"""The frame rates of the 2-D styles, memory over a long film, and a time-lapse's steadiness."""

import json
import statistics
from typing import Any

import numpy as np
import OpenImageIO as oiio  # type: ignore[import]

from .harness import WELKIN, Bench, row


def frame_seconds(bench: Bench, *arguments: str) -> float:
    """The median frame on the clock, before encoding, in the best run."""
    def median() -> float:
        timing = bench.once(WELKIN, "render", *arguments, "--frames", "0-29", "-o", "##.png",
                            "--report", "-")
        frames = json.loads(timing.output)["frames"]
        return float(statistics.median(frame["render_seconds"] for frame in frames))
    return min(median() for _ in range(bench.runs))


def rates(bench: Bench) -> None:
    def particles(millions: int, *more: str) -> float:
        return frame_seconds(bench, "particles", "--set", f"clouds.0.count={millions}e6", *more)

    row("`particles`, 1 million, 1920x1080, all threads", f"{1 / particles(1):.0f} frames/s")
    for millions in (1, 2, 4, 8):
        row(f"`particles`, {millions} million, one thread",
            f"{1000 * particles(millions, '--threads', '1'):.1f} ms a frame")
    row("`silhouette`, 1920x1080, one thread",
        f"{1000 * frame_seconds(bench, 'silhouette', '--threads', '1'):.1f} ms a frame")


def memory(bench: Bench) -> None:
    def peak_mb(frames: int) -> float:
        for frame in range(frames):
            (bench.folder / f"{frames}-{frame:03}.png").symlink_to("/dev/null")
        return bench.once(WELKIN, "render", "particles", "--frames", f"0-{frames - 1}",
                          "-o", f"{frames}-###.png").peak_mb
    short_mb, long_mb = peak_mb(100), peak_mb(1000)
    row("`particles`, peak over 1,000 frames", f"{long_mb:.0f} MB", f"100: {short_mb:.0f} MB")


def film(bench: Bench, *arguments: str) -> Any:
    """The grey codes of twelve consecutive frames."""
    bench.once(WELKIN, "render", "timelapse", "--size", "320x180", "--frames", "114-125",
               "-o", "lapse-###.png", *arguments)
    frames = [oiio.ImageBuf(str(bench.folder / f"lapse-{frame}.png")).get_pixels()
              for frame in range(114, 126)]
    return 255 * np.array(frames).mean(axis=3)


def steadiness(bench: Bench) -> None:
    """Steady change has no second difference. With the world slowed, what is left is flicker."""
    for quality in ("draft", "standard"):
        for label, scale in (("as shipped", 60), ("clouds at 1/100 speed", 0.6)):
            codes = film(bench, "--quality", quality, "--set", f"animation.time_scale={scale}")
            step = np.abs(np.diff(codes, axis=0)).mean(axis=(1, 2))
            jitter = np.abs(np.diff(codes, n=2, axis=0)) / 2
            pump = np.abs(np.diff(codes.mean(axis=(1, 2)), n=2)).max() / 2
            row(f"`timelapse`, 320x180, {quality}, {label}: 8-bit codes",
                f"step {step.min():.2f} to {step.max():.2f}; jitter {jitter.mean():.2f}, "
                f"99% under {np.percentile(jitter, 99):.1f}; of the picture's mean {pump:.2f}")


def unrounded_codes(bench: Bench, name: str) -> Any:
    """A PNG's grey codes without their rounding and dither: its own curve, applied to the EXR."""
    codes = 255 * oiio.ImageBuf(str(bench.folder / f"{name}.png")).get_pixels().mean(2)
    light = np.log(oiio.ImageBuf(str(bench.folder / f"{name}.exr")).get_pixels()[..., :3] + 1e-6)
    red, green, blue = ((light - light.mean()) / light.std()).reshape(-1, 3).T
    terms = np.stack([red**i * green**j * blue**k for i in range(6) for j in range(6 - i)
                      for k in range(6 - i - j)], axis=1).astype(float)
    weights = np.linalg.lstsq(terms[::7], codes.ravel()[::7], rcond=None)[0]
    return (terms @ weights).reshape(codes.shape)


def flight(bench: Bench) -> None:
    """Each frame's neighbours are warped onto it, by its distances and the camera's step."""
    width, height, step_m = 960, 540, 400 / 48
    bench.once(WELKIN, "render", "fly-through", "--size", f"{width}x{height}", "-o", "fly-##.png",
               "-o", "fly-##.exr", "--pass", "distance=far-##.exr",
               "--set", "wind.speed_m_per_s=0", "--set", "camera.elevation_deg=0")
    codes = [unrounded_codes(bench, f"fly-{frame:02}") for frame in range(48)]
    y, x = np.mgrid[:height, :width] + 0.5 - np.array([height, width])[:, None, None] / 2
    focal = width / 2 / np.tan(np.radians(35))

    def sample(picture: Any, zoom: Any) -> Any:
        across = np.clip(x * zoom + width / 2 - 0.5, 0, width - 1.001)
        down = np.clip(y * zoom + height / 2 - 0.5, 0, height - 1.001)
        i, j = down.astype(int), across.astype(int)
        return sum(picture[i + di, j + dj] * abs(1 - di - (down - i)) * abs(1 - dj - (across - j))
                   for di in (0, 1) for dj in (0, 1))

    jitters = []
    for frame in range(1, 47):
        far_m = oiio.ImageBuf(str(bench.folder / f"far-{frame:02}.exr")).get_pixels()[..., 0]
        # The camera passes through faint veils, whose distance is not that of what shows.
        ahead_m = np.where(far_m > 500, far_m * focal / np.sqrt(x * x + y * y + focal**2), 1e9)
        before, after = (sample(codes[frame + way], ahead_m / (ahead_m - way * step_m))
                         for way in (-1, 1))
        jitters.append((before + after) / 2 - codes[frame])
    jitter = np.array(jitters)[:, 10:-10, 10:-10]
    in_blocks = jitter.reshape(46, 52, 10, 94, 10).mean(axis=(2, 4))
    row(f"`fly-through`, {width}x{height}, standard: codes before rounding",
        f"jitter {np.abs(jitter).mean():.2f}; "
        f"in blocks of 10 pixels {np.abs(in_blocks).mean():.2f}")


def run(bench: Bench) -> None:
    rates(bench)
    memory(bench)
    steadiness(bench)
    flight(bench)
