"""Comparing pictures and baking tables."""

import json
import os
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Optional, Union

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import PathLike, overrides, path_bytes, to_json, warn, whole

Picture = Union[PathLike, NDArray[Any]]


def _file_of(picture: Picture, stem: Path) -> bytes:
    if isinstance(picture, (str, os.PathLike)):
        return path_bytes(picture)
    array = np.asarray(picture)
    if array.ndim == 2:
        array = np.stack([array] * 3, axis=2)
    if array.ndim != 3 or array.shape[2] not in (3, 4):
        raise _native.Error(f"{stem.name}: expected the shape (height, width), or that with 3 or 4 "
                            f"channels, got {array.shape}")
    if array.dtype == np.uint8:
        path = path_bytes(stem.with_suffix(".png"))
        _native.save_png(array.tobytes(), array.shape, path)
    elif array.dtype.kind == "f":
        path = path_bytes(stem.with_suffix(".exr"))
        _native.save_exr(array.astype(np.float32).tobytes(), array.shape, path)
    else:
        raise _native.Error(f"{stem.name}: expected floats or uint8, got {array.dtype}")
    return path


def compare(reference: Picture, test: Picture, *, exact: bool = False,
            max_flip: Optional[float] = None, max_local_flip: Optional[float] = None,
            max_energy: Optional[float] = None, ppd: Optional[float] = None,
            threads: int = 0) -> dict[str, Any]:
    """Holds two files or arrays together, and returns one entry of the "pairs" of `--json`.

    Floats are linear light, as in an EXR, and uint8 holds sRGB codes, as in a PNG.
    """
    pictures = {"reference": reference, "test": test}
    with tempfile.TemporaryDirectory() as folder:
        first, second = (_file_of(given, Path(folder, role)) for role, given in pictures.items())
        report = _native.compare(first, second, max_flip, max_local_flip, max_energy, ppd, exact,
                                 whole("threads", threads))
    pair: dict[str, Any] = json.loads(report)["pairs"][0]
    pair.update({role: "<array>" for role, given in pictures.items()
                 if not isinstance(given, (str, os.PathLike))})
    return pair


def bake(job: Union[PathLike, Mapping[str, Any]], *, changes: Optional[Mapping[str, Any]] = None,
         resume: bool = False, threads: int = 0) -> list[dict[str, Any]]:
    """Bakes a job's tables into the files that it names, and returns the report's "luts".

    The paths in a dict are relative to the current folder. `changes` are as for `Scene.set`.
    """
    source = to_json(job).encode() if isinstance(job, Mapping) else path_bytes(job)
    report, warnings = _native.bake(source, isinstance(job, Mapping), overrides(changes), resume,
                                    whole("threads", threads))
    warn(warnings)
    return list(json.loads(report)["luts"])
