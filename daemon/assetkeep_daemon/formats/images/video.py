"""Video, by way of FFmpeg."""

import io
import json
from typing import Any

from PIL import Image

from assetkeep_daemon.formats import ffmpeg
from assetkeep_daemon.formats.base import Inspection, Source
from assetkeep_daemon.render.thumbnail import SIDE

_ENTRIES = "format=duration:stream=width,height,codec_name,r_frame_rate"
_SQUARE_PIXELS_THEN_FIT = f"scale=iw*sar:ih,scale={SIDE}:{SIDE}:force_original_aspect_ratio=decrease"


def inspect(source: Source) -> Inspection:
    if not ffmpeg.is_installed():
        return Inspection()
    report = json.loads(
        ffmpeg.run("ffprobe", source, f"-select_streams V:0 -show_entries {_ENTRIES} -of json")
    )
    facts: dict[str, Any] = {}
    if "duration" in report["format"]:
        facts["seconds"] = round(float(report["format"]["duration"]), 3)
    if not report["streams"]:
        return Inspection(facts, file_type="audio")
    stream = report["streams"][0]
    frames, seconds = map(int, stream["r_frame_rate"].split("/"))
    facts |= {"width": stream["width"], "height": stream["height"], "codec": stream.get("codec_name")}
    return Inspection(facts | {"frame_rate": round(frames / seconds, 3) if seconds else None})


def preview(source: Source) -> Image.Image | None:
    found = inspect(source)
    if found.file_type == "audio":
        return None
    # Videos tend to open on black or on a title, but a short one may have no frame a third of the way in.
    for start in (found.facts.get("seconds", 0) / 3, 0):
        options = f"-frames:v 1 -vf {_SQUARE_PIXELS_THEN_FIT} -c:v ppm -f image2pipe -"
        if frame := ffmpeg.run("ffmpeg", source, f"-ss {start:.3f}", options):
            return Image.open(io.BytesIO(frame), formats=["PPM"])
    return None
