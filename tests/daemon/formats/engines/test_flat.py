import gzip

import pytest
import zstandard

from assetkeep_daemon.formats.base import Reference
from assetkeep_daemon.formats.engines.flat import atlases, tiled
from tests.daemon.formats.engines.samples import main_hue, packed_tiles, tiled_map

RED, BLUE = (255, 0, 0, 255), (0, 0, 255, 255)


def ends(picture):
    return picture.size, picture.getpixel((0, 4)), picture.getpixel((picture.width - 1, 4))


@pytest.mark.parametrize(
    "name", ["map.tmx", "map.json", "tiles.tsx", "cave.ldtk", "cave/Cave.ldtkl", "sheet.xml"]
)
def test_maps_and_sheets_are_drawn(folder, name):
    assert ends(folder.picture(name)) == ((16, 8), RED, BLUE)


@pytest.mark.parametrize(
    "data",
    [
        '<data encoding="csv">\n1,2\n</data>',
        '<data><tile gid="1"/><tile gid="2"/></data>',
        '<data encoding="csv"><chunk x="-16" y="0" width="2" height="1">1,2</chunk></data>',
        packed_tiles(bytes, ""),
        packed_tiles(lambda data: gzip.compress(data, mtime=0), "gzip"),
        packed_tiles(zstandard.compress, "zstd"),
    ],
    ids=["csv", "elements", "chunks", "base64", "gzip", "zstd"],
)
def test_every_encoding_of_a_tiled_layer(folder, data):
    folder.add("a.tmx", tiled_map(data))
    assert ends(folder.picture("a.tmx")) == ((16, 8), RED, BLUE)


def test_an_isometric_row_runs_downhill(folder):
    folder.add("a.tmx", tiled_map(orientation="isometric"))
    assert folder.picture("a.tmx").size == (12, 12)


def test_tiled_references_include_templates_and_file_properties():
    xml = """<map><object template='a &amp; b.tx'/><property name="song" type="file" value="..\\song.ogg"/>
        <property name="note" value="no.png"/><image source=":/built-in.png"/></map>"""
    assert tiled.references(xml.encode()) == [Reference("a & b.tx"), Reference("../song.ogg")]
    text = rb'{"properties": [{"type": "file", "value": "a\/b.ogg"}, {"type": "string", "value": "no.png"}]}'
    assert tiled.references(text) == [Reference("a/b.ogg")]


def test_files_that_only_share_an_extension_are_left_alone(folder):
    code = folder.add("App.tsx", 'export const App = () => <image source="a.png"/>;')
    assert (code.file_type, code.references, code.problem) == ("script", [], "")
    for name, text in (
        ("a.json", '{"image": "a.png", broken'),
        ("a.xml", '<map><image source="a.png"/></map>'),
    ):
        found = folder.add(name, text)
        assert (found.file_type, found.references, found.problem, folder.picture(name)) == (
            "other",
            [],
            "",
            None,
        )


@pytest.mark.parametrize("name", ["sheet.atlas", "sheet.xml", "sheet.json"])
def test_an_atlas_is_found_by_its_sprites(folder, name):
    found = folder.found[name]
    assert (found.facts["sprites"], found.references) == (["hero run"], [Reference("sheet.png")])
    assert "hero run" in found.text
    assert found.asset_class == "spritesheet"


def test_a_libgdx_atlas_has_several_pages():
    text = b"one.png\nsize:8,8\nicon.v2\nbounds:0,0,1,1\n\ntwo.png\nsize:8,8\nother\nbounds:0,0,1,1\n"
    assert atlases.references(text) == [Reference("one.png"), Reference("two.png")]


@pytest.mark.parametrize("name", ["text.fnt", "binary.fnt", "font.xml"])
def test_a_bitmap_font_shows_its_glyphs(folder, name):
    found = folder.found[name]
    assert (found.file_type, found.facts) == ("font", {"family": "Tiny", "line_height": 8, "glyphs": 1})
    assert main_hue(folder.picture(name)) == "red"
