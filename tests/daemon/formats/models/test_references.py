import gzip
import json
import posixpath
import struct

import pytest
import zstandard
from hypothesis import given, settings
from hypothesis import strategies as st

from assetkeep_daemon.formats import reading
from assetkeep_daemon.formats.base import Reference, Trait
from assetkeep_daemon.formats.models import FORMATS, blend, dae, fbx, gltf, mtl, obj, ply, usd
from assetkeep_shared.errors import Unreadable
from tests.daemon.formats.models.library import saved
from tests.harness import models

BUILDERS = {
    "gltf": (gltf, lambda path: models.gltf(texture=path)),
    "glb": (gltf, models.glb),
    "mtl": (mtl, models.mtl),
    "dae": (dae, models.dae),
    "ply": (ply, lambda path: models.ply(comment=f"TextureFile {path}", form="binary_little_endian")),
    "fbx": (fbx, models.fbx),
    "wide.fbx": (fbx, lambda path: models.fbx(path, version=7500)),
    "text.fbx": (fbx, lambda path: models.fbx(path, binary=False)),
    "blend": (blend, models.blend),
    "new.blend": (blend, lambda path: models.blend(path, version=500)),
    "usda": (usd, models.usda),
}
WORDS = st.text("ab1é木 -#%&<'@()+", min_size=1, max_size=8).filter(str.strip)


def targets(reader, data):
    return list(dict.fromkeys(reference.target for reference in reader.references(data)))


def moved(reader, data, old, new):
    return reader.rewrite(data, {Reference(old): Reference(new)})


@pytest.mark.parametrize("kind", BUILDERS)
def test_inspecting_lists_each_reference_once(tmp_path, kind):
    path = saved(tmp_path, {f"box.{kind}": BUILDERS[kind][1]("../maps/old wood.png")})
    assert reading.inspect(path).references == [Reference("../maps/old wood.png")]


@pytest.mark.parametrize("kind", BUILDERS)
@settings(max_examples=25)
@given(folder=WORDS, stem=WORDS)
def test_any_new_path_reads_back(kind, folder, stem):
    reader, build = BUILDERS[kind]
    data, new = build("wood.png"), f"{folder}/{stem}.png"
    if (kind == "ply" and new.startswith(" ")) or (kind == "usda" and "@@@" in new):
        return
    rewritten = moved(reader, data, "wood.png", new)
    assert [posixpath.normpath(target) for target in targets(reader, rewritten)] == [new]
    assert len(reader.references(rewritten)) == len(reader.references(data))


@pytest.mark.parametrize("kind", [kind for kind in BUILDERS if "fbx" not in kind])
def test_rewriting_changes_nothing_else(kind):
    reader, build = BUILDERS[kind]
    assert moved(reader, build("wood.png"), "wood.png", "../a/long/way.png") == build("../a/long/way.png")
    assert moved(reader, build("wood.png"), "stone.png", "other.png") == build("wood.png")


@pytest.mark.parametrize("version", [7400, 7500])
@pytest.mark.parametrize("new", ["a.png", "maps/a_much_longer_name_than_before.png"])
def test_binary_fbx_is_as_if_written_with_the_new_path_everywhere(version, new):
    def renamed(record):
        name, values, children = record
        values = [new if isinstance(value, str) and value.endswith("wood.png") else value for value in values]
        return name, values, [renamed(child) for child in children]

    records = models.fbx_records("maps\\wood.png", version=version)
    rewritten = moved(fbx, models.fbx_binary(records, version), "maps/wood.png", new)
    assert rewritten == models.fbx_binary([renamed(record) for record in records], version)


@pytest.mark.parametrize("binary", [True, False])
def test_an_embedded_fbx_texture_is_no_reference(binary):
    assert targets(fbx, models.fbx("wood.png", embedded=models.png(), binary=binary)) == []


@pytest.mark.parametrize(
    ("line", "target"),
    [
        ("map_Kd -s 2 2 1 -o 0.5 0 -clamp on my wood.png", "my wood.png"),
        ("\tMAP_KD\t-bm 0.5\t1.png  ", "1.png"),
        ("bump -s 1 1 2.png", "2.png"),
        ('map_Kd "old wood.png" # from the kit', "old wood.png"),
        ("map_Ks Map #2 copy.png", "Map #2 copy.png"),
        (r"norm C:\Users\artist\wood.psd", "C:/Users/artist/wood.psd"),
        ("refl -type sphere sky.png", "sky.png"),
    ],
)
def test_mtl_lines(line, target):
    data = f"\ufeffnewmtl a\r\n# map_Kd no.png\r\nmap_d .\r\n{line}\r\nKd 1 1 1\r\n".encode()
    assert targets(mtl, data) == [target]
    assert moved(mtl, data, target, "b.png") == data.replace(target.replace("/", "\\").encode(), b"b.png")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\ufeffmtllib my box.mtl\r\n", ["my box.mtl"]),
        ("v 0 0 0\n  mtllib a.mtl  b c.MTL\n", ["a.mtl", "b c.MTL"]),
        ("# mtllib a.mtl\no mtllib b.mtl\n", []),
    ],
)
def test_obj_libraries(text, expected):
    assert targets(obj, text.encode()) == expected


def test_one_of_two_obj_libraries_moves():
    assert moved(obj, b"mtllib a.mtl b.mtl\n", "b.mtl", "kit/c.mtl") == b"mtllib a.mtl kit/c.mtl\n"


def test_gltf_addresses():
    uris = [
        "a%20b.png",
        "c d.png",
        "maps\\é.png",
        "100%.png",
        "file:///C:/art/e.png",
        "https://example.com/f.png",
    ]
    document = models.gltf_document(images=[{"uri": uri} for uri in uris], extras={"uri": "credits.html"})
    data = b"\xef\xbb\xbf" + json.dumps(document).encode()
    assert targets(gltf, data) == ["a b.png", "c d.png", "maps/é.png", "100%.png", "C:/art/e.png"]


def test_a_rewritten_glb_keeps_its_chunks_aligned():
    data = moved(gltf, models.glb("wood.png"), "wood.png", "wood1.png")
    total, text = struct.unpack_from("<II", data, 8)
    assert (total, text % 4, data[text + 28 :]) == (len(data), 0, models.gltf_buffer())


def test_dae_ignores_comments_and_reads_version_1_5():
    data = models.dae("x").replace(b">x<", b"><!-- <ref>no.png</ref> --><ref> a%20&amp;b.png </ref><")
    assert targets(dae, data) == ["a &b.png"]


def test_usd_skips_text_and_follows_tiles():
    data = (
        models.usda("./wood.<UDIM>.png", "kit.usdz[a.png]") + b'# @no.png@\nstring s = "me@a.org, you@b.org"'
    )
    found = usd.references(data)
    assert [one.target for one in found if not one.optional] == ["./wood.1001.png", "kit.usdz"]
    assert Reference("./wood.1012.png", optional=True) in found
    assert b"@./maps/wood.<UDIM>.png@" in moved(usd, data, "./wood.1001.png", "maps/wood.1001.png")


@pytest.mark.parametrize("packer", [gzip, zstandard])
def test_a_compressed_blend_stays_compressed(packer):
    rewritten = moved(blend, packer.compress(models.blend("wood.png")), "wood.png", "maps/wood.png")
    assert packer.decompress(rewritten) == models.blend("maps/wood.png")


@pytest.mark.parametrize(
    ("reader", "data", "new"),
    [
        (blend, models.blend("wood.png"), "a" * 1022),
        (mtl, models.mtl("wood.png"), "a\nb.png"),
        (dae, models.dae("wood.png").decode().replace("utf-8", "utf-16").encode("utf-16"), "a.png"),
    ],
    ids=["too long", "line break", "UTF-16"],
)
def test_a_change_that_cannot_be_written_is_refused(reader, data, new):
    with pytest.raises(Unreadable):
        moved(reader, data, "wood.png", new)


def test_damaged_geometry_keeps_its_references(tmp_path):
    found = reading.inspect(saved(tmp_path, {"box.obj": models.obj("box.mtl") + b"f 1 2 99\n"}))
    assert (found.references, found.problem) == ([Reference("box.mtl")], "Its geometry is damaged.")


def test_corpus_models_keep_their_facts_when_rewritten(corpus, tmp_path):
    readers = {
        e: known.reader for known in FORMATS if Trait.REWRITE in known.traits for e in known.extensions
    }
    rewritten = 0
    for path in corpus.rglob("*.*"):
        reader = readers.get(path.suffix[1:].lower())
        if reader and (before := reading.inspect(path.as_posix())).references:
            changes = {
                old: old._replace(target=f"./new/{n} é.1001.png") for n, old in enumerate(before.references)
            }
            after = reading.inspect(
                saved(tmp_path, {f"copy{path.suffix}": reader.rewrite(path.read_bytes(), changes)})
            )
            assert (after.facts, after.problem) == (before.facts, before.problem), path
            assert after.references == list(changes.values()) or b"<UDIM>" in path.read_bytes(), path
            rewritten += 1
    assert rewritten


@pytest.mark.parametrize("painted", [True, False])
def test_an_image_that_no_blender_material_uses_is_not_missed(tmp_path, painted):
    found = reading.inspect(saved(tmp_path, {"a.blend": models.blend("photo.jpg", painted=painted)}))
    assert found.references == [Reference("photo.jpg", optional=not painted)]
