import csv
from pathlib import Path

import welkin


def test_random_scenes_vary_and_keep_to_their_ranges():
    scenes = [welkin.random_scene(seed).to_dict() for seed in range(400)]
    assert len({layer["genus"] for scene in scenes for layer in scene["clouds"]}) == 11
    assert {len(scene["clouds"]) for scene in scenes} == {0, 1, 2, 3}
    assert scenes[5] == welkin.random_scene(5).to_dict()
    for seed in range(50):
        scene = welkin.random_scene(seed, genera=["stratus", "cirrus"], cover=(0.2, 0.3),
                                    sun_elevation_deg=12).to_dict()
        assert scene["sun"]["elevation_deg"] == 12
        assert scene["clouds"]
        for layer in scene["clouds"]:
            assert layer["genus"] in ("stratus", "cirrus")
            assert 0.2 <= layer["cover"] <= 0.3


def rows_of(table):
    with open(table, newline="") as file:
        return list(csv.DictReader(file))


def test_shards_make_one_table_whose_labels_are_those_of_the_pictures(program):
    settings = {"size": (16, 16), "quality": "draft", "genera": "altocumulus"}
    table = welkin.write_dataset("new/skies", 2, shard=(2, 2), **settings)
    assert [row["index"] for row in rows_of(table)] == ["1"]
    run = program("dataset", "new/skies", "--count", "2", "--size", "16x16", "--quality", "draft",
                  "--genus", "altocumulus", "--resume")
    assert "wrote 1 skies and kept 1" in run.stderr
    row = rows_of(table)[1]
    frame = welkin.Scene("new/skies/scenes/000001.json").render(passes=["layer"])
    assert welkin.compare(table.parent / row["image"], frame.codes(), exact=True)["pass"]
    assert welkin.compare(table.parent / row["layer"], frame.passes["layer"].astype("uint8"),
                          exact=True)["pass"]
    assert (row["genus_1"], row["genus_2"]) == ("altocumulus", "")
    watts = frame.report["irradiance"]["global_horizontal_w_per_m2"]
    assert abs(float(row["global_horizontal_w_per_m2"]) - watts) < 0.01
    assert abs(float(row["sun_x"]) - frame.report["sun"]["pixel"][0]) < 0.01


def test_resume_makes_again_what_is_damaged_or_has_other_settings(program):
    words = ["dataset", "d", "--count", "3", "--size", "8x8", "--range", "layers=0", "--resume"]
    assert "wrote 3" in program(*words).stderr
    before = Path("d/labels.csv").read_text()
    Path("d/images/000001.png").write_bytes(b"")
    assert "wrote 1" in program(*words).stderr
    assert Path("d/labels.csv").read_text() == before
    assert "lists 1 of 3" in program(*words, "--seed", "1", "--shard", "1/3").stderr


def test_bad_settings_make_no_folder(program):
    for flags in (["--range", "cover"], ["--genus", "fluffy"], ["--pass", "../up"],
                  ["--set", "sun.x=1"], ["--count", "0"], ["--format", "mp4"]):
        assert program("dataset", "d", *flags).returncode == 2
    assert not Path("d").exists()
