#!/usr/bin/python3
"""Writes the files beside it again. It needs Debian's python3-openvdb."""

import importlib
from pathlib import Path
from typing import Any

vdb = importlib.import_module("pyopenvdb")
Corner = tuple[int, int, int]


def block(name: str, low: Corner, high: Corner, value: float = 0.5) -> Any:
    grid = vdb.FloatGrid()
    grid.name = name
    grid.gridClass = vdb.GridClass.FOG_VOLUME
    grid.fill(low, high, value)
    return grid


def save(name: str, *grids: Any) -> None:
    vdb.write(str(Path(__file__).parent / f"{name}.vdb"), grids=list(grids))


def main() -> None:
    # 40x20x10 voxels of 2 units, of which some are tiles, beside grids that are no fog.
    smoke = block("smoke", (0, 0, 0), (39, 19, 9))
    smoke.fill((48, 0, 0), (49, 1, 1), 9, active=False)
    smoke.transform = vdb.createLinearTransform(2)
    smoke.saveFloatAsHalf = True
    velocity = vdb.Vec3SGrid()
    velocity.name = "velocity"
    surface = block("surface", (0, 0, 0), (1, 1, 1))
    surface.gridClass = vdb.GridClass.LEVEL_SET
    save("smoke", velocity, surface, smoke)
    save("surface", surface)
    save("two-names", block("heat", (0, 0, 0), (1, 1, 1)), block("soot", (0, 0, 0), (1, 1, 1)))

    # The second shares the first's voxels, and is sheared and mirrored.
    first = block("density", (0, 0, 0), (9, 9, 9))
    second = first.copy()
    second.transform = vdb.createLinearTransform(
        [[0, 3, 0, 0], [2, 0, 0, 0], [1, 0, 4, 0], [100, 0, 50, 1]])
    save("twins", first, second)

    apart = block("density", (0, 0, 0), (9, 9, 9))
    apart.fill((400000, 400000, 40000), (400009, 400009, 40009), 0.5)
    save("apart", apart)
    save("huge", block("density", (0, 0, 0), (4095, 4095, 4095)))
    save("not-finite", block("density", (0, 0, 0), (1, 1, 1), float("inf")))
    frustum = block("density", (0, 0, 0), (1, 1, 1))
    frustum.transform = vdb.createFrustumTransform((0, 0, 0), (9, 9, 9), 0.5, 10)
    save("frustum", frustum)


if __name__ == "__main__":
    main()
