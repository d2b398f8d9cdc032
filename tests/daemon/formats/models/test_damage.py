import gzip

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assetkeep_daemon.formats import reading
from assetkeep_daemon.formats.base import Reference, Source, Trait
from assetkeep_daemon.formats.registry import format_of
from tests.daemon.formats.models.library import saved
from tests.harness import models
from tests.harness.mutation import cleanly, damaged

ORIGINALS = {
    "a.gltf": models.gltf(texture="t.png"),
    "a.glb": models.glb("t.png"),
    "a.obj": models.obj("t.png"),
    "a.mtl": models.mtl("-s 1 1 1 t.png"),
    "a.fbx": models.fbx("t.png"),
    "wide.fbx": models.fbx("t.png", version=7500, embedded=models.png()),
    "text.fbx": models.fbx("t.png", binary=False),
    "a.dae": models.dae("t.png"),
    "a.stl": models.stl(),
    "text.stl": models.stl(binary=False),
    "a.ply": models.ply(form="binary_little_endian"),
    "text.ply": models.ply(),
    "a.vox": models.vox(),
    "a.blend": models.blend("t.png"),
    "packed.blend": gzip.compress(models.blend("t.png"), mtime=0),
    "a.usda": models.usda("t.png"),
}


@pytest.mark.parametrize("name", ORIGINALS)
@settings(max_examples=60)
@given(data=st.data())
def test_damage_gives_a_result_or_a_clean_error(tmp_path, name, data):
    content = data.draw(damaged(ORIGINALS[name]))
    source, known = Source(saved(tmp_path, {name: content})), format_of(name)
    with cleanly():
        reading.inspect(source.path)
        reading.draw(source)
    if Trait.REWRITE in known.traits:
        with cleanly(), reading.blaming(source):
            known.reader.rewrite(content, {Reference("t.png"): Reference("maps/t.png")})
