import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from assetkeep_daemon.formats.models.geometry import euler_rotation, moved
from assetkeep_daemon.formats.models.polygons import triangulate


@given(st.lists(st.integers(1, 20), min_size=3, max_size=30), st.tuples(*[st.integers(0, 359)] * 3))
def test_triangles_cover_a_hollow_face_exactly(radii, turn):
    angles = np.linspace(0, 2 * np.pi, len(radii), endpoint=False)
    outline = np.stack([radii * np.cos(angles), radii * np.sin(angles), 0 * angles], axis=1)
    area = np.cross(outline, np.roll(outline, -1, axis=0))[:, 2].sum()
    triangles, _ = triangulate(moved(outline, euler_rotation(turn)), np.array([len(radii)]))
    a, b, c = outline[triangles.T]
    assert np.abs(np.cross(b - a, c - a)[:, 2]).sum() == pytest.approx(area, rel=1e-4)


def test_lines_and_points_give_no_triangles():
    triangles, faces = triangulate(np.zeros((6, 3)), np.array([1, 2, 0, 3]))
    assert (triangles.tolist(), faces.tolist()) == ([[3, 4, 5]], [3])
