"""Solids as triangles: STL files, and shaded pictures that need no graphics card."""

import numpy as np
from manifold3d import Manifold
from numpy.typing import NDArray
from PIL import Image, ImageColor

Floats = NDArray[np.float64]
STL_TRIANGLE = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
_LIGHT = np.array([-0.35, 0.55, 0.76])


def _triangles(solid: Manifold) -> tuple[Floats, Floats]:
    mesh = solid.to_mesh()
    corners = np.asarray(mesh.vert_properties, dtype=np.float64)[mesh.tri_verts][:, :, :3]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    return corners, normals / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-12)


def stl(solid: Manifold) -> bytes:
    # Corners closer than an STL's 32-bit floats can tell apart would open the mesh.
    corners, normals = _triangles(solid.as_original().simplify(0.005))
    rows = np.zeros(len(corners), STL_TRIANGLE)
    rows["corners"], rows["normal"] = corners, normals
    return b"Hlaska, millimetres".ljust(80) + len(rows).to_bytes(4, "little") + rows.tobytes()


def picture(scene: list[tuple[Manifold, str]], scale: float = 4.0) -> Image.Image:
    """Coloured solids seen along -z, at `scale` pixels to the millimetre."""
    scale *= 2  # halved at the end, to smooth the edges
    boxes = np.array([solid.bounding_box() for solid, _ in scene])
    low, high = boxes[:, :3].min(axis=0) - 4, boxes[:, 3:].max(axis=0) + 4
    width, height, _ = ((high - low) * scale).astype(int)
    depth = np.zeros((height, width))
    facing = np.zeros((height, width, 3))
    paint = np.full((height, width, 3), 255.0)
    for solid, colour in scene:
        corners, normals = _triangles(solid)
        rgb = np.array(ImageColor.getrgb(colour))
        for triangle, normal in zip((corners - low) * scale, normals, strict=True):
            if normal[2] < 1e-4:
                continue
            x0, y0, _ = triangle.min(axis=0).astype(int)
            x1, y1, _ = triangle.max(axis=0).astype(int) + 1
            y, x = np.ogrid[y0:y1, x0:x1]
            a = triangle[0]
            z = a[2] - (normal[0] * (x - a[0]) + normal[1] * (y - a[1])) / normal[2]
            near = np.s_[y0:y1, x0:x1]
            shown = z > depth[near]
            for p, q in zip(triangle, np.roll(triangle, -1, axis=0), strict=True):
                shown &= (q[0] - p[0]) * (y - p[1]) >= (q[1] - p[1]) * (x - p[0])
            depth[near][shown] = z[shown]
            facing[near][shown] = normal
            paint[near][shown] = rgb * (0.55 + 0.45 * max(0, normal @ _LIGHT))
    for axis in (0, 1):
        crease = np.linalg.norm(facing - np.roll(facing, 1, axis), axis=2) > 0.5
        step = np.abs(np.roll(depth, 1, axis) + np.roll(depth, -1, axis) - 2 * depth) > 3
        paint[crease | step] *= 0.45
    return Image.fromarray(paint[::-1].astype(np.uint8)).reduce(2)
