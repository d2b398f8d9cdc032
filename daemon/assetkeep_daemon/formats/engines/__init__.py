"""The files of game engines and level editors."""

from assetkeep_daemon.formats.base import Format, Trait

_LINKED = Trait.REFERS | Trait.REWRITE
_DRAWN = _LINKED | Trait.PREVIEW

_GODOT = [
    Format(("tscn", "escn", "scn"), "scene", "engines.godot.resources", _DRAWN, "godot"),
    Format(("tres", "res"), "other", "engines.godot.resources", _DRAWN, "godot"),
    Format(("material",), "material", "engines.godot.resources", _DRAWN, "godot"),
    Format(("mesh", "meshlib"), "model", "engines.godot.resources", _DRAWN, "godot"),
    Format(("atlastex",), "sprite", "engines.godot.resources", _DRAWN, "godot"),
    Format(("shape", "theme", "stylebox", "multimesh", "occ", "lmbake"), "other",
           "engines.godot.resources", _LINKED, "godot"),
    Format(("gd", "gdshader", "gdshaderinc"), "script", "engines.scripts", _LINKED, "godot"),
    Format(("import", "uid"), "other", "engines.godot.sidecars", _LINKED | Trait.SUPPORT, "godot"),
    Format(("godot",), "other", ecosystem="godot"),
]  # fmt: skip
_UNITY = [
    Format(("prefab", "unity"), "scene", "engines.unity.assets", _DRAWN, "unity"),
    Format(("mat",), "material", "engines.unity.assets", _DRAWN, "unity"),
    Format(("asset",), "other", "engines.unity.assets", _DRAWN, "unity"),
    Format(("controller", "overridecontroller", "mask", "physicmaterial", "physicsmaterial2d",
            "spriteatlas", "spriteatlasv2", "terrainlayer", "rendertexture", "cubemap", "flare", "guiskin",
            "fontsettings", "mixer", "playable", "preset", "lighting", "signal", "brush", "vfx"), "other",
           "engines.unity.assets", _LINKED, "unity"),
    Format(("shadergraph", "shadersubgraph", "asmdef", "uxml", "uss"), "script", "engines.unity.guids",
           _LINKED, "unity"),
    Format(("meta",), "other", "engines.unity.guids", _LINKED | Trait.SUPPORT, "unity"),
]  # fmt: skip
_UNREAL = [
    Format(("uasset",), "other", "engines.unreal.packages", Trait.REFERS | Trait.PREVIEW, "unreal"),
    Format(("umap",), "scene", "engines.unreal.packages", Trait.REFERS | Trait.PREVIEW, "unreal"),
    Format(("uexp", "ubulk", "uptnl"), "other", traits=Trait.SUPPORT, ecosystem="unreal"),
    Format(("uproject", "uplugin"), "other", ecosystem="unreal"),
]
FORMATS = [
    *_GODOT,
    *_UNITY,
    *_UNREAL,
    Format(("anim",), "other", "engines.animations", _LINKED),
    Format(("cs", "shader", "cginc", "hlsl", "glsl", "compute"), "script", "engines.scripts", _LINKED),
    Format(("tmx", "tmj", "tx", "tj", "world"), "scene", "engines.flat.tiled", _DRAWN),
    Format(("tsx", "tsj"), "sprite", "engines.flat.tiled", _DRAWN),
    Format(("ldtk", "ldtkl"), "scene", "engines.flat.ldtk", _DRAWN),
    Format(("atlas",), "sprite", "engines.flat.atlases", _DRAWN),
    Format(("fnt",), "font", "engines.flat.bitmap_fonts", _DRAWN),
    Format(("json", "xml"), "other", "engines.flat.by_content", _DRAWN),
]
