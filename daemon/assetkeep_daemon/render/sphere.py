"""A material, shown on a ball."""

from dataclasses import replace
from functools import cache

import numpy as np
from PIL import Image

from assetkeep_daemon.render.camera import view_of
from assetkeep_daemon.render.rasteriser import draw_scene
from assetkeep_daemon.render.scene import Material, Mesh, Scene

_AROUND, _DOWN = 48, 24


def draw_sphere(material: Material) -> Image.Image:
    """The material's image goes twice around, so that it is not stretched."""
    ball = replace(_ball(), material=replace(material, two_sided=material.alpha == "cutout"))
    picture = draw_scene(Scene([ball]), view_of(0, 12))
    assert picture, "a ball is always visible"
    return picture


@cache
def _ball() -> Mesh:
    u, v = (
        axis.ravel()
        for axis in np.meshgrid(np.linspace(-0.5, 1.5, _AROUND + 1), np.linspace(0, 1, _DOWN + 1))
    )
    turn, tilt = (u - 0.5) * np.pi, v * np.pi
    points = np.stack([np.sin(tilt) * np.sin(turn), np.cos(tilt), np.sin(tilt) * np.cos(turn)], axis=1)
    row = _AROUND + 1
    top_left = (np.arange(_DOWN)[:, None] * row + np.arange(_AROUND)).reshape(-1, 1)
    triangles = (top_left + np.array([0, row, row + 1, 0, row + 1, 1])).reshape(-1, 3)
    return Mesh(points, triangles, normals=points, uvs=np.stack([u, v], axis=1))
