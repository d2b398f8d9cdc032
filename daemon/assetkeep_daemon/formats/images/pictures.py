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
    if source.companions:
        from assetkeep_daemon.formats.images.set_preview import on_a_ball

        if ball := on_a_ball(source, picture):
            return ball
    picture.info["shows_file"] = source.path
    return picture
