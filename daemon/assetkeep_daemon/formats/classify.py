"""What kind of thing a file is, judged from its name, its nearest folders and its facts."""

import re
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from assetkeep_daemon.formats import class_words
from assetkeep_daemon.formats.base import Inspection
from assetkeep_daemon.formats.images.texture_sets import map_name
from assetkeep_daemon.sources.naming import extension_of, library_path

_NEAR_FOLDERS = 3
_WORD = re.compile(r"[23][dD](?![a-z])|[A-Z]{2,}(?![a-z])|UI|[A-Z]?[a-z]+")
_TEXTURE_CLASSES = {"texture", "normal_map", "height_map", "pbr_map", "skybox", "hdri", "decal", "palette"}
_GPU_EXTENSIONS = ("dds", "ktx", "ktx2", "basis", "pvr", "astc", "exr")

Words = tuple[str, ...]


def classify(path: str, found: Inspection) -> None:
    """Fills in the class, unless the reader knew it, and settles an image's type."""
    folder, _, name = path.rpartition("/")
    places = (_words(name.rpartition(".")[0] or name), *_folder_words(folder))
    if found.asset_class:
        return
    match found.file_type:
        case "texture" | "sprite":
            _classify_image(name, places, found)
        case "audio":
            found.asset_class = _sound_class(extension_of(name), places, found.facts)
        case "model":
            found.asset_class = _model_class(places, found.facts)
        case "scene":
            found.asset_class = _nearest(class_words.SCENES, places[:2]) or "scene"
        case "document":
            found.asset_class = _nearest(class_words.DOCUMENTS, places[:1]) or "document"
        case "script":
            found.asset_class = (
                "shader" if class_words.SHADER_EXTENSIONS.fullmatch(extension_of(name)) else "script"
            )
        case "material" | "font" | "video":
            found.asset_class = found.file_type


def _words(name: str) -> Words:
    """Last first, since a tree house is a house. Neighbours are also joined, to find `sprite_sheet`."""
    words = [word.lower() for word in _WORD.findall(name)]
    found: list[str] = []
    for place in reversed(range(len(words))):
        if place:
            found.append(words[place - 1] + words[place])
        found.append(words[place])
    return tuple(found)


@lru_cache(256)
def _folder_words(folder: str) -> tuple[Words, ...]:
    """Nearest first. The home folder, and the system's own folders in it, say nothing about a file."""
    below_home = _home().sub("", folder)
    return tuple(_words(name) for name in below_home.split("/")[: -_NEAR_FOLDERS - 1 : -1])


@cache
def _home() -> re.Pattern[str]:
    return re.compile(rf"^{re.escape(library_path(Path.home()))}(/Music|/Pictures|/Videos)?(?=/|$)")


def _nearest(classes: Mapping[str, str], places: Iterable[Words]) -> str:
    return next((classes[word] for words in places for word in words if word in classes), "")


def _classify_image(name: str, places: tuple[Words, ...], found: Inspection) -> None:
    width, height = found.facts.get("width", 0), found.facts.get("height", 0)
    tiling = all(side and side & (side - 1) == 0 for side in (width, height))
    surface_sized = (tiling or width == height) and min(width, height) >= 256
    use = _nearest(class_words.IMAGE_USES, places)
    kind = _image_kind(name, places, found.facts, surface_sized, use)
    if kind in ("", "tile", "background") or (kind == "effect" and tiling):
        # Nothing says for sure how it is meant to be used, so its shape decides.
        cut_out = found.facts.get("alpha", False)
        drawn = found.file_type == "sprite"
        if not use:
            flat = surface_sized or (not kind and not cut_out and (tiling or min(width, height) >= 256))
            use = (
                "texture"
                if not drawn and (flat or not width or extension_of(name) in _GPU_EXTENSIONS)
                else "sprite"
            )
            found.either_image = not drawn and (tiling or not cut_out) and (cut_out or not surface_sized)
        found.either_image |= bool(kind) and tiling
        if use == "texture" and kind != "effect":
            kind = "texture"
        elif not kind:
            kind = _nearest(class_words.SPRITE_SUBJECTS, places[:3]) or "sprite"
    else:
        use = "texture" if kind in _TEXTURE_CLASSES else "sprite"
    found.file_type = "texture" if use == "texture" else "sprite"
    found.asset_class = kind


def _image_kind(
    name: str, places: tuple[Words, ...], facts: dict[str, Any], surface_sized: bool, use: str
) -> str:
    width, height = facts.get("width", 0), facts.get("height", 0)
    extension = extension_of(name)
    named = map_name(name)
    kind = _nearest(class_words.IMAGES, places)
    if extension == "hdr" or (extension == "exr" and width == 2 * height and not named):
        return "hdri"
    if named and (named.certain or surface_sized or (use == "texture" and not kind)) and kind != "preview":
        return {"colour": "texture", "normal": "normal_map", "height": "height_map"}.get(
            named.role, "pbr_map"
        )
    if kind in ("ui", "icon") and surface_sized and use == "texture" and not facts.get("alpha"):
        return "texture"
    if kind == "spritesheet" and _nearest(class_words.IMAGES, [tuple(w for w in places[0] if "tile" in w)]):
        return "tileset"
    return kind or ("animation" if facts.get("frames", 1) > 1 else "")


def _sound_class(extension: str, places: tuple[Words, ...], facts: dict[str, Any]) -> str:
    seconds = facts.get("seconds")
    said = _nearest(class_words.SOUNDS, places)
    if extension in class_words.SCORE_EXTENSIONS:
        return "music"
    if said in ("music", "ambience") and seconds is not None and seconds < 3:
        return "music" if "jingle" in str(places) else "sfx"
    return said or ("music" if (seconds or 0) >= 30 else "sfx")


def _model_class(places: tuple[Words, ...], facts: dict[str, Any]) -> str:
    if facts.get("animations") and facts.get("triangles") == 0:
        return "animation"
    subject = _nearest(class_words.MODELS, places[:1]) or _nearest(class_words.MODEL_FOLDERS, places[1:])
    return subject or ("character" if facts.get("rigged") else "prop")
