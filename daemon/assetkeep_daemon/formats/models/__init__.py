"""3D models."""

from assetkeep_daemon.formats.base import Format, Trait

_REWRITTEN = Trait.REFERS | Trait.REWRITE

FORMATS = [
    Format(("glb", "gltf"), "model", "models.gltf", Trait.PREVIEW | _REWRITTEN),
    Format(("fbx",), "model", "models.fbx", Trait.PREVIEW | _REWRITTEN),
    Format(("obj",), "model", "models.obj", Trait.PREVIEW | _REWRITTEN),
    Format(("mtl",), "material", "models.mtl", Trait.SUPPORT | _REWRITTEN),
    Format(("dae",), "model", "models.dae", Trait.PREVIEW | _REWRITTEN),
    Format(("stl",), "model", "models.stl", Trait.PREVIEW),
    Format(("ply",), "model", "models.ply", Trait.PREVIEW | _REWRITTEN),
    Format(("vox",), "model", "models.vox", Trait.PREVIEW),
    Format(("blend",), "model", "models.blend", Trait.PREVIEW | _REWRITTEN),
    Format(("usd", "usda"), "model", "models.usd", _REWRITTEN),
    Format(("usdc", "usdz", "3ds", "3mf", "abc", "c4d", "ma", "max", "mb", "skp"), "model"),
    Format(
        ("b3d", "iqm", "m3d", "md2", "md3", "md5mesh", "smd", "x3d", "lwo", "vrm", "bbmodel", "qb"), "model"
    ),
]
