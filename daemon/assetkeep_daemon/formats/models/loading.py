"""Any model file as a scene to draw."""

from typing import cast

import numpy as np

from assetkeep_daemon.formats.base import Source
from assetkeep_daemon.formats.models import FORMATS
from assetkeep_daemon.render.scene import Scene
from assetkeep_shared.errors import Unreadable


def load_scene(source: Source) -> Scene:
    for known in FORMATS:
        load = source.extension in known.extensions and known.module and getattr(known.reader, "load", None)
        if load:
            with np.errstate(all="ignore"):
                return cast(Scene, load(source))
    raise Unreadable(f"A .{source.extension} model cannot be drawn.")
