"""The reader of every kind of still or animated image."""

from PIL import Image

from assetkeep_daemon.formats.base import Inspection, Source
from assetkeep_daemon.formats.images.decoding import codec_for
from assetkeep_daemon.render.thumbnail import SIDE


def inspect(source: Source) -> Inspection:
    with source.open() as file:
        facts = codec_for(file).describe(file)
    return Inspection(facts, " ".join(facts.get("animations", []) + facts.get("slices", [])))


def preview(source: Source) -> Image.Image:
    with source.open() as file:
        picture = codec_for(file).load(file, SIDE)
    picture.info["shows_file"] = source.path
    return picture
