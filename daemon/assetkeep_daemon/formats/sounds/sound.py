"""Recorded sound: its length and layout, the words stored with it, and its waveform."""

from typing import Any, BinaryIO

import numpy as np
import soundfile
from numpy.typing import NDArray
from PIL import Image
from tinytag import TinyTag, TinyTagException

from assetkeep_daemon.formats import ffmpeg
from assetkeep_daemon.formats.base import Inspection, Source
from assetkeep_daemon.formats.sounds.riff import annotations
from assetkeep_daemon.render.waveform import COLUMNS, draw_waveform, levels
from assetkeep_shared.errors import Unreadable

_WHOLE_SAMPLES = 2**21
"""A longer sound is drawn from a short stretch for each column."""
_STRETCH_FRAMES = 2048
_NO_SOUND = "It holds no sound that can be played; it may be damaged or cut short."
_BITS = {"PCM_S8": 8, "PCM_U8": 8, "PCM_16": 16, "PCM_24": 24, "PCM_32": 32, "FLOAT": 32, "DOUBLE": 64}
_TAGS = ("title", "description", "comment", "keywords", "genre", "album", "artist", "composer")
_UNSEARCHED_TAGS = ("copyright", "license", "bpm")


def inspect(source: Source) -> Inspection:
    with source.open() as file:
        extra = annotations(file)
        tags = _tags(file)
        facts = _layout(file, tags)
    problem = "" if facts else _NO_SOUND
    fields = {key.lower(): value for key, value in tags.as_dict().items() if isinstance(value, list)}
    pairs = extra.texts + [
        (key, str(text)) for key in _TAGS + _UNSEARCHED_TAGS for text in fields.get(key, [])
    ]
    texts: dict[str, dict[str, None]] = {}
    for key, text in pairs:
        if words := " ".join(text.split()):
            texts.setdefault(key, {})[words] = None
    if loop := extra.loop or _tagged_loop(fields):
        facts["loop_start"], facts["loop_end"] = loop
    facts |= {key: "; ".join(values) for key, values in texts.items()}
    searched = dict.fromkeys(facts[key] for key in texts if key not in _UNSEARCHED_TAGS)
    return Inspection(facts, "; ".join(searched), problem=problem)


def _tags(file: BinaryIO) -> TinyTag:
    """Broken tags do not stop a sound from playing."""
    file.seek(0)
    try:
        return TinyTag.get(file_obj=file)
    except TinyTagException:
        return TinyTag()


def _layout(file: BinaryIO, tags: TinyTag) -> dict[str, Any]:
    file.seek(0)
    try:
        with soundfile.SoundFile(file) as sound:
            seconds, rate, channels = sound.frames / sound.samplerate, sound.samplerate, sound.channels
            bits = _BITS.get(sound.subtype)
    except soundfile.SoundFileError:
        if not tags.duration:
            return {}
        seconds, rate, channels, bits = tags.duration, tags.samplerate, tags.channels, None
    if seconds > 1e7:
        # The length is not in the header, or the end of the stream is missing.
        seconds = tags.duration or 0
    return {"seconds": round(seconds, 3), "sample_rate": rate, "channels": channels, "bit_depth": bits}


def _tagged_loop(fields: dict[str, Any]) -> tuple[int, int | None] | None:
    """As game engines read it from Vorbis comments: a start, then a length or an end, in samples."""
    numbers = {
        key.replace("_", ""): int(values[0])
        for key, values in fields.items()
        if key.startswith("loop") and values and str(values[0]).isdecimal()
    }
    if (start := numbers.get("loopstart")) is None:
        return None
    return start, start + numbers["looplength"] - 1 if "looplength" in numbers else numbers.get("loopend")


def preview(source: Source) -> Image.Image:
    with source.open() as file:
        try:
            sound = soundfile.SoundFile(file)
        except soundfile.SoundFileError:
            if not _tags(file).duration:
                raise Unreadable(_NO_SOUND) from None
            decoded = ffmpeg.run("ffmpeg", source, "-t 1800", "-vn -ac 1 -ar 8000 -f s16le -")
            return draw_waveform(_whole_levels(np.frombuffer(decoded, "<i2") / np.float32(2**15)))
        with sound:
            return draw_waveform(_levels(sound))


def _whole_levels(samples: NDArray[Any]) -> NDArray[np.float32]:
    if not samples.size:
        raise Unreadable(_NO_SOUND)
    return levels(samples.ravel(), COLUMNS)


def _levels(sound: soundfile.SoundFile) -> NDArray[np.float32]:
    if sound.frames * sound.channels <= _WHOLE_SAMPLES or sound.frames > 1e12:
        return _whole_levels(sound.read(min(sound.frames, _WHOLE_SAMPLES // sound.channels), "float32"))
    columns = []
    for column in range(COLUMNS):
        sound.seek(sound.frames * column // COLUMNS)
        stretch = sound.read(_STRETCH_FRAMES, "float32", fill_value=0)
        columns.append(levels(stretch.ravel(), 1))
    return np.hstack(columns)
