"""Physically lit skies with clouds.

>>> import welkin
>>> frame = welkin.Scene("cumulus").render(size=(256, 256), quality="draft")
>>> frame.pixels.shape
(256, 256, 3)
"""

from . import _native
from ._native import Error
from ._rendering import Frame, Scene, presets
from ._skies import random_scene, scene_from_epw, scene_from_metar, write_dataset
from ._tools import bake, compare

__version__ = _native.version()
__all__ = ["Error", "Frame", "Scene", "bake", "compare", "presets", "random_scene",
           "scene_from_epw", "scene_from_metar", "write_dataset"]
