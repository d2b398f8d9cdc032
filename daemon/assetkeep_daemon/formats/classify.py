"""What kind of thing a file is, judged from its name, its nearest folders and its facts."""

import re
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any

from assetkeep_daemon.formats import class_words
from assetkeep_daemon.formats.base import Inspection
from assetkeep_daemon.formats.images.texture_sets import map_name
from assetkeep_daemon.formats.pack_marks import is_licence_source
from assetkeep_daemon.formats.registry import format_of
from assetkeep_daemon.sources.naming import extension_of, library_path

_NEAR_FOLDERS = 3
_WORD = re.compile(r"[23][dD](?![a-z])|[A-Z]{2,}(?![a-z])|UI|[A-Z]?[a-z]+")
_PACK = re.compile(r"(?<=...)(?:pack|kit)$")
_LONG_WORD = "|".join(class_words.LONG_WORDS)
_RUN_TOGETHER = re.compile(rf"\b(?:([a-z]{{4,}}?)({_LONG_WORD})|({_LONG_WORD})([a-z]{{5,}}))\b")
_BACKING = re.compile(r"(?<![a-z])(?:black|white|transparent|no|with(?:out)?)[ _-]?background", re.IGNORECASE)
_TEXTURE_CLASSES = {"texture", "normal_map", "height_map", "pbr_map", "skybox", "hdri", "decal", "palette"}
_MAP_CLASSES = {"colour": "texture", "normal": "normal_map", "height": "height_map"}
_SHOWCASE = re.compile(r"(sample|example|overview|showcase|cover|contents)(?![a-z])", re.IGNORECASE)
_GPU_EXTENSIONS = ("dds", "ktx", "ktx2", "basis", "pvr", "astc", "exr")

Words = tuple[str, ...]


def classify(path: str, found: Inspection) -> None:
    """Fills in the type and the class, unless the reader knew them."""
    folder, _, name = path.rpartition("/")
    stated = found.file_type
    found.file_type = stated or format_of(name).file_type
    if found.file_type == "other" and is_licence_source(name):
        found.file_type = "document"
    if found.asset_class:
        return
    places = (_words(name.rpartition(".")[0] or name), *_folder_words(folder))
    match found.file_type:
        case "texture" | "sprite":
            _classify_image(name, places, found)
            if stated and stated != found.file_type:
                found.file_type, found.either_image = stated, True
        case "audio":
            found.asset_class = _sound_class(extension_of(name), places, found.facts)
        case "model":
            found.asset_class = _model_class(path, places, found.facts)
        case "scene":
            by_format = class_words.SCENE_EXTENSIONS.get(extension_of(name))
            found.asset_class = by_format or _nearest(class_words.SCENES, places[:2]) or "scene"
        case "document":
            found.asset_class = _nearest(class_words.DOCUMENTS, places[:1]) or "document"
        case "script":
            found.asset_class = (
                "shader" if class_words.SHADER_EXTENSIONS.fullmatch(extension_of(name)) else "script"
            )
        case "material" | "font" | "video":
            found.asset_class = found.file_type


def _plain_words(name: str) -> list[str]:
    return [_PACK.sub("", word.lower()) for word in _WORD.findall(_BACKING.sub("", name))]


def _words(name: str) -> Words:
    """Last first, since a tile sheet is a sheet. Neighbours are also joined, to find `sprite_sheet`."""
    words = _plain_words(name)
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
    names = below_home.replace("_", " ").split("/")[: -_NEAR_FOLDERS - 1 : -1]
    return tuple(_words(_RUN_TOGETHER.sub(r"\1\3 \2\4", name)) for name in names)


@cache
def _home() -> re.Pattern[str]:
    return re.compile(rf"^{re.escape(library_path(Path.home()))}(/Music|/Pictures|/Videos)?(?=/|$)")


def _nearest(classes: Mapping[str, str], places: Iterable[Words]) -> str:
    return next((classes[word] for words in places for word in words if word in classes), "")


def _classify_image(name: str, places: tuple[Words, ...], found: Inspection) -> None:
    width, height = found.facts.get("width", 0), found.facts.get("height", 0)
    cut_out = found.facts.get("alpha", False)
    tiling = all(side & (side - 1) == 0 for side in (width, height))
    surface = (tiling or width == height) and min(width, height) >= 256
    use = _nearest(class_words.IMAGE_USES, places) or ("sprite" if found.file_type == "sprite" else "")
    kind = _named_kind(name, places, found.facts, textural=surface, use=use)
    subject = _nearest(class_words.SPRITE_SUBJECTS, (places[0], *filter(_is_heading, places[1:])))
    if kind in _TEXTURE_CLASSES:
        texture, either = True, False
    elif kind in ("tile", "background", "effect"):
        texture, either = (
            use == "texture" or (surface and not cut_out and not use),
            tiling or use == "texture",
        )
        kind = "" if texture and kind == "tile" else kind
    elif kind:
        either = use == "texture" and surface and kind != "preview"
        texture = either and not cut_out
        kind = "" if texture else kind
    elif use:
        # Many 2D games keep their sprites in a folder called Textures.
        texture, either = use == "texture", use == "texture" and cut_out and not tiling
    elif surface or extension_of(name) in _GPU_EXTENSIONS:
        texture, either = True, cut_out or not surface
    else:
        texture = not subject and not cut_out and (tiling or min(width, height) >= 256)
        either = not subject and (tiling or not cut_out)
    found.file_type, found.either_image = "texture" if texture else "sprite", either
    found.asset_class = kind or ("texture" if texture else subject or "sprite")


def _is_heading(words: Words) -> bool:
    """At most two words and their join. A longer name is a title, and Tiny Knight Pack is not all knights."""
    return len(words) <= 3


def _named_kind(
    name: str, places: tuple[Words, ...], facts: dict[str, Any], *, textural: bool, use: str
) -> str:
    width, height, extension = facts.get("width", 0), facts.get("height", 0), extension_of(name)
    named = map_name(name)
    own = {class_words.IMAGES.get(word) for word in places[0]}
    kind = _nearest(class_words.IMAGES, places)
    if extension == "hdr" or (extension == "exr" and width == 2 * height > 0 and not named):
        return "hdri"
    if "preview" in own or (_SHOWCASE.match(name) and width >= 400 and not textural):
        return "preview"
    # Among sprites, `_N` and `_E` are north and east.
    if named and (named.certain or (textural and use != "sprite") or (use == "texture" and not kind)):
        return _MAP_CLASSES.get(named.role, "pbr_map")
    if "spritesheet" in own:
        return "tileset" if own & {"tile", "tileset"} else "spritesheet"
    if facts.get("cubemap"):
        return "skybox"
    return kind or ("animation" if facts.get("frames", 1) > 1 else "")


def _sound_class(extension: str, places: tuple[Words, ...], facts: dict[str, Any]) -> str:
    seconds = facts.get("seconds")
    said = _nearest(class_words.SOUNDS, places)
    if places[0][-1:] == ("preview",):
        return "preview"
    if extension in class_words.SCORE_EXTENSIONS:
        return "music"
    if said in ("music", "ambience") and seconds is not None and seconds < 3:
        return "music" if any("jingle" in word for words in places for word in words) else "sfx"
    return said or ("music" if (seconds or 0) >= 30 else "sfx")


def _named_subject(stem: str, rigged: bool) -> str:
    """Kits put the thing first and describe it after: `road_straight_arrow`. But a tree house is a house."""
    words = _plain_words(stem)
    kinds = [
        class_words.MODELS.get(before + word) or class_words.MODELS.get(word)
        for before, word in zip(["", *words], words, strict=False)
    ]
    things = [list(run)[-1] or "" for is_named, run in groupby(kinds, bool) if is_named]
    if rigged and "character" in things:
        return "character"
    return next((thing for thing in things if thing != "character"), "character" if things else "")


def _model_class(path: str, places: tuple[Words, ...], facts: dict[str, Any]) -> str:
    if facts.get("animations") and facts.get("triangles") == 0:
        return "animation"
    *_, folder, name = f"/{path}".split("/")
    stem = name.rpartition(".")[0]
    # Shops give each model a folder, and every file the same name.
    subject = _named_subject(
        folder if stem.lower() in ("model", "scene") else stem, bool(facts.get("rigged"))
    )
    subject = subject or _nearest(class_words.MODEL_FOLDERS, places[1:])
    # A pack of characters also holds what they carry.
    if subject == "character" and not _nearest(
        class_words.MODELS, (places[0], *filter(_is_heading, places[1:]))
    ):
        subject = ""
    return subject or ("character" if facts.get("rigged") else "prop")
