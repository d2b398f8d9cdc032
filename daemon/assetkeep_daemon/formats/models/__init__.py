"""3D models."""

from assetkeep_daemon.formats.base import Format, Trait

FORMATS = [
    Format(("glb", "gltf", "fbx", "obj", "dae", "stl"), "model"),
    Format(("mtl",), "material", traits=Trait.SUPPORT),
]
