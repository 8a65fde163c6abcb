"""Scenes and their pictures."""

from __future__ import annotations

import json
import os
import tempfile
import threading
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Optional

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import PathLike, names, overrides, path_bytes, to_json, warn, whole

# Each thread keeps its own tables from one picture to the next, so none waits for another.
_kept = threading.local()


def _array(samples: tuple[bytearray, tuple[int, int, int]], dtype: type) -> NDArray[Any]:
    data, shape = samples
    array: NDArray[Any] = np.frombuffer(data, dtype)
    return array.reshape(shape[:2] if shape[2] == 1 else shape)


def presets() -> list[str]:
    """The names of the built-in scenes."""
    return _native.preset_names()


class Frame:
    """A picture from `Scene.render`. Its arrays own their memory, and may outlive it."""

    pixels: NDArray[np.float32]
    """Linear Rec. 709 as an EXR holds it, of shape (height, width, 3)."""
    alpha: Optional[NDArray[np.float32]]
    """Under a transparent sky, of shape (height, width). The pixels are multiplied by it."""
    passes: dict[str, NDArray[np.float32]]
    """Those that were asked for, of shape (height, width), or as the pixels if in colour."""
    report: dict[str, Any]
    """One entry of the "frames" of `--report`."""

    def __init__(self, frame: _native.Frame, passes: Iterable[str]) -> None:
        self._frame = frame
        self.pixels = _array(frame.pixels(), np.float32)
        alpha = frame.alpha()
        self.alpha = _array(alpha, np.float32) if alpha[0] else None
        self.passes = {name: _array(frame.values(name), np.float32) for name in passes}
        self.report = json.loads(frame.report())

    def codes(self) -> NDArray[np.uint8]:
        """What a PNG would hold: exposed sRGB, and alpha under a transparent sky."""
        return _array(self._frame.codes(), np.uint8)

    def save(self, path: PathLike) -> None:
        """Writes the picture as it was rendered to a .png, .jpg, .exr or .hdr file."""
        warn(self._frame.save(path_bytes(path), None))

    def save_pass(self, name: str, path: PathLike) -> None:
        """Writes a pass that was asked for."""
        warn(self._frame.save(path_bytes(path), name))

    def _repr_png_(self) -> bytes:
        """Shows it in Jupyter."""
        codes = self.codes()
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "frame.png")
            _native.save_png(codes.tobytes(), codes.shape, path_bytes(path))
            return path.read_bytes()

    def __repr__(self) -> str:
        return f"<welkin.Frame {self.pixels.shape[1]}x{self.pixels.shape[0]}>"


class Scene:
    """A checked scene, from a preset's name, a path or a dict. It never changes.

    It can be pickled. One that came from a file then reads that file again.
    """

    _source: str | bytes

    def __init__(self, source: PathLike | Mapping[str, Any] | None = None) -> None:
        if source is None or isinstance(source, Mapping):
            self._open(to_json(source or {}), [])
        else:
            self._open(path_bytes(source), [])
            if os.path.isfile(source):  # The current folder may change before it is read again.
                self._source = path_bytes(os.path.abspath(source))
        warn(self._scene.warnings())

    def _open(self, source: str | bytes, changes: list[str]) -> None:
        """`source` is a scene's text, or as bytes its name."""
        self._source, self._changes = source, changes
        self._scene = (_native.Scene.parse(source) if isinstance(source, str)
                       else _native.Scene.load(source))
        if changes:
            self._scene = self._scene.changed(changes, None, None)

    @classmethod
    def parse(cls, text: str) -> Scene:
        """From the text of a scene file, which may have comments."""
        scene = cls.__new__(cls)
        scene._open(text, [])
        warn(scene._scene.warnings())
        return scene

    def _changed(self, changes: list[str], camera: Optional[str] = None,
                 target: Optional[str] = None) -> _native.Scene:
        changed = self._scene.changed(changes, camera, target)
        warn([line for line in changed.warnings() if line not in self._scene.warnings()], 2)
        return changed

    def set(self, changes: Mapping[str, Any]) -> Scene:
        """A new scene with these values. Keys are dotted paths, such as "clouds.0.cover"."""
        more = overrides(changes)
        scene = type(self).__new__(type(self))
        scene._source, scene._changes = self._source, self._changes + more
        scene._scene = self._changed(more)
        return scene

    def render(self, *, size: Optional[Sequence[int]] = None, quality: Optional[str] = None,
               passes: Iterable[str] = (), camera: Optional[str] = None,
               target: Optional[str] = None, samples: Optional[int] = None, frame: int = 0,
               threads: int = 0) -> Frame:
        """Renders one frame. The arguments are the flags of `welkin render`.

        `size` is (width, height). 0 threads is one a core; the picture does not depend on them.
        """
        scene = self._changed(overrides(None, size, quality, samples), camera, target)
        if not hasattr(_kept, "renderer"):
            _kept.renderer = _native.Renderer()
        wanted = names(passes)
        return Frame(_kept.renderer.render(scene, wanted, whole("frame", frame),
                                           whole("threads", threads)), wanted)

    def to_dict(self) -> dict[str, Any]:
        """With every default filled in."""
        return dict(json.loads(self._scene.to_json()))

    @property
    def frames(self) -> int:
        """How many frames its animation has."""
        return self._scene.frames()

    def __getstate__(self) -> tuple[str | bytes, list[str]]:
        return self._source, self._changes

    def __setstate__(self, state: tuple[str | bytes, list[str]]) -> None:
        self._open(*state)
