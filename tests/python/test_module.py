import gc
import json
import multiprocessing
import os
import pickle
import re
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import welkin

SMALL = {"size": (24, 16), "quality": "draft"}


def test_python_and_the_command_line_give_the_same_pixels(program):
    scene = welkin.Scene("cumulus").set({"seed": np.int64(7), "clouds.0.cover": np.float32(0.5)})
    frame = scene.render(**SMALL, passes=["opacity"])
    run = program("render", "cumulus", "--set", "seed=7", "--set", "clouds.0.cover=0.5",
                  "--set", "output.precision=float", "--size", "24x16", "--quality", "draft",
                  "-o", "a.exr", "-o", "a.png", "--pass", "opacity=o.exr", "--report", "-")
    assert (frame.pixels.shape, frame.pixels.dtype) == ((16, 24, 3), np.float32)
    assert welkin.compare("a.exr", frame.pixels, exact=True)["pass"]
    assert welkin.compare(Path("a.png"), frame.codes(), exact=True)["pass"]
    assert welkin.compare("o.exr", frame.passes["opacity"], exact=True)["pass"]
    assert frame.report["sky"] == json.loads(run.stdout)["frames"][0]["sky"]
    assert "energy" in welkin.compare(frame.pixels, frame.pixels * 2)["failures"]
    Path("shown.png").write_bytes(frame._repr_png_())
    assert welkin.compare("a.png", "shown.png", exact=True)["pass"]


def test_arrays_outlive_their_frame():
    frame = welkin.Scene({"sky": {"type": "color", "color": [0.25, 0.5, 1]}}).render(**SMALL)
    pixels = frame.pixels
    del frame
    gc.collect()
    welkin.Scene().render(**SMALL)
    assert (pixels == [0.25, 0.5, 1]).all()


def test_bad_input_raises_the_command_lines_message(program):
    Path("bad.json").write_text('{"clouds": [{"type": "volumetric", "cover": 2}]}')
    with pytest.raises(welkin.Error) as raised:
        welkin.Scene("bad.json")
    assert program("check", "bad.json").stderr == f"error: {raised.value}\n"
    assert pickle.loads(pickle.dumps(raised.value)).args == raised.value.args


@pytest.mark.parametrize("call, named", [
    (lambda: welkin.Scene("cumulous"), "cumulus"),
    (lambda: welkin.Scene().set({"sun.elevation_deg": float("nan")}), "sun.elevation_deg"),
    (lambda: welkin.Scene().render(size=256), "size"),
    (lambda: welkin.Scene().render(**SMALL, passes="depth"), "depth"),
    (lambda: welkin.Scene().render(threads=-1), "threads"),
    (lambda: welkin.compare(np.zeros((0, 4, 3)), np.zeros((0, 4, 3))), "pixels"),
    (lambda: welkin.compare(np.zeros((4, 4, 3), int), "a.png"), "int64"),
    (lambda: welkin.random_scene(1, cover=(0.8, 0.2)), "cover"),
    (lambda: welkin.random_scene(1, covers=0.5), "covers"),
    (lambda: welkin.random_scene(1, genera="cumulus", layers=2), "layers"),
    (lambda: welkin.scene_from_metar("fine"), "time"),
])
def test_bad_arguments_are_named(call, named):
    with pytest.raises(welkin.Error, match=named):
        call()


def test_bake_writes_the_tables_of_a_dict():
    job = {"luts": [{"output": "table.exr", "angles": 8, "densities": 4, "error": 0.1}]}
    assert 0 < welkin.bake(job)[0]["error"] <= 0.1
    assert welkin.bake(job, resume=True)[0]["skipped"]


def pixels_of(scene):
    return scene.render(**SMALL, threads=3).pixels


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_render_as_their_parent_does(method):
    scenes = [welkin.Scene("clear").set({"sun.elevation_deg": degrees}) for degrees in (5, 50)]
    wanted = [pixels_of(scene) for scene in scenes]
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert np.array_equal(pool.map_async(pixels_of, scenes).get(120), wanted)


def test_ctrl_c_from_another_thread_stops_a_render_and_the_next_works():
    # The timer can only run if the render has let go of the GIL.
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        welkin.Scene("cumulus").render(size=(2000, 2000), quality="reference", threads=1)
    signal.signal(signal.SIGINT, before)
    assert welkin.Scene().render(**SMALL).pixels.max() > 0


def test_the_code_in_the_manual_runs():
    page = (Path(__file__).parents[2] / "docs" / "python.md").read_text()
    for code in re.findall(r"```python\n(.*?)```", page, re.S):
        Path("example.py").write_text(code)
        subprocess.run([sys.executable, "example.py"], check=True)
    with np.load("skies.npz") as skies:
        assert skies["images"].shape == (4, 64, 64, 3)
        assert skies["masks"].max() >= 1
        assert (skies["watts"] > 0).all()
