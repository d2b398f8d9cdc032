"""Draws docs/sample-pack again: `python packaging/sample_pack [FOLDER]`."""

import sys
from pathlib import Path

import model_files
import paint
import props
import sounds
import sprites

LICENCE = """\
Assetkeep sample pack

Created by the Assetkeep project

License: Creative Commons Zero (CC0 1.0 Universal)
https://creativecommons.org/publicdomain/zero/1.0/

The models, textures, sprites and sounds in this folder are dedicated to the public domain.
Use them for anything. No credit is needed.
"""


def make(pack: Path) -> None:
    for folder in ("models/gltf", "models/obj", "textures", "sprites", "sounds"):
        (pack / folder).mkdir(parents=True, exist_ok=True)
    (pack / "LICENSE.txt").write_bytes(LICENCE.encode())
    paint.atlas().save(pack / "textures/props.png", optimize=True)
    for name, image in paint.cobblestones().items():
        image.save(pack / f"textures/cobblestones_{name}.png", optimize=True)
    for name, build in props.PROPS.items():
        model_files.write_gltf(pack / f"models/gltf/{name}.gltf", build(), "../../textures/props.png")
    for name in ("barrel", "crate"):
        model_files.write_obj(
            pack / f"models/obj/{name}.obj", props.PROPS[name](), "../../textures/props.png"
        )
    for name in sprites.SPRITES:
        sprites.drawn(name).save(pack / f"sprites/{name}.png", optimize=True)
    for name, samples in sounds.effects().items():
        sounds.write_wav(pack / f"sounds/{name}.wav", samples)


make(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).resolve().parents[2] / "docs/sample-pack")
