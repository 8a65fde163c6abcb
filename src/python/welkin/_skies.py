"""Scenes from chance and from real weather."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Optional, Union

import numpy as np

from . import _native
from ._arguments import PathLike, names, overrides, path_bytes, warn, whole
from ._rendering import Scene

Range = Union[float, Sequence[float]]
_MOST_SEED = 2**32 - 1


def _limits(ranges: Mapping[str, Range]) -> dict[str, tuple[float, float]]:
    limits = {}
    for name, given in ranges.items():
        ends = np.ravel(given)
        if ends.dtype.kind not in "iuf" or len(ends) not in (1, 2):
            raise _native.Error(f"{name}: expected a number or (least, most), got {given!r}")
        limits[name] = (float(ends[0]), float(ends[-1]))
    return limits


def random_scene(seed: int, *, genera: Iterable[str] = (), **ranges: Range) -> Scene:
    """A plausible sky through a fisheye, which depends on the arguments alone.

    A range is a number or (least, most), for any of: layers, cover, sun_elevation_deg,
    sun_azimuth_deg, aerosol_optical_depth, ground_albedo and wind_speed_m_per_s.
    """
    return Scene.parse(
        _native.random_scene(whole("seed", seed, _MOST_SEED), names(genera), _limits(ranges)))


def write_dataset(folder: PathLike, count: int, *, seed: int = 0,
                  size: Optional[Sequence[int]] = None, quality: Optional[str] = None,
                  camera: Optional[str] = None, changes: Optional[Mapping[str, Any]] = None,
                  format: str = "png", passes: Iterable[str] = ("layer", "opacity"),
                  shard: tuple[int, int] = (1, 1), resume: bool = False, threads: int = 0,
                  genera: Iterable[str] = (), **ranges: Range) -> Path:
    """Does what `welkin dataset` does, and returns the path of the table of labels.

    `shard` is (I, N), with I from 1. `genera` and the ranges are those of `random_scene`.
    """
    warn(_native.write_dataset(
        path_bytes(folder), whole("count", count), whole("seed", seed, _MOST_SEED), names(genera),
        _limits(ranges), overrides(changes, size, quality), camera, format, names(passes),
        [whole("shard", part) for part in shard], resume, whole("threads", threads)))
    return Path(folder, "labels.csv")


def scene_from_metar(report: str, *, latitude_deg: Optional[float] = None,
                     longitude_deg: Optional[float] = None, month: Optional[str] = None) -> Scene:
    """The sky of a station's report. With the place and the month, YYYY-MM, it has its sun."""
    text, warnings = _native.scene_from_metar(report, latitude_deg, longitude_deg, month)
    warn(warnings)
    return Scene.parse(text)


def scene_from_epw(file: PathLike, time: str) -> Scene:
    """The sky of one hour of an EPW file. `time` is MM-DDTHH:MM, in its local standard time."""
    text, warnings = _native.scene_from_epw(path_bytes(file), time)
    warn(warnings)
    return Scene.parse(text)
