"""The rules hold over any series of exports of kits whose names and ids collide."""

from pathlib import Path, PurePosixPath
from posixpath import relpath

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.daemon.export.judges.checker import files_in
from tests.harness import engines, models

COLOURS = [models.png(colour) for colour in ((255, 0, 0), (0, 0, 255))]
folders = st.sampled_from(["", "art/", "Maps/", "art/deep/"])


@st.composite
def kits(draw):
    """Few names, ids and colours, so that kits agree in some and differ in others."""
    skin, model, scene, paint = (draw(folders) + name for name in ("skin.png", "a", "s", "paint"))
    to_skin = relpath(f"/{skin}", f"/{PurePosixPath(model).parent}")
    uid = draw(st.sampled_from(["uid://b", "uid://c"]))
    guid = engines.guid(uid)
    level = [
        (f"res://{paint}.res", "uid://paint"),
        f"res://{model}.glb",
        (f"res://{scene}2.tscn", "uid://two"),
    ]
    return {
        "project.godot": b"",
        skin: draw(st.sampled_from(COLOURS)),
        f"{skin}.import": engines.godot_import(f"res://{skin}", uid),
        f"{skin}.meta": engines.unity_meta(guid),
        f"{model}.glb": models.glb(draw(st.sampled_from([to_skin, "C:/art/SKIN.psd"]))),
        f"{model}.obj": models.obj("a.mtl"),
        f"{model}.mtl": models.mtl(to_skin),
        f"{paint}.res": engines.godot_binary((f"res://{skin}", uid), uid="uid://paint"),
        f"{paint}.mat": engines.unity_material(guid),
        f"{paint}.mat.meta": engines.unity_meta(engines.guid("paint")),
        f"{scene}1.tscn": engines.godot_scene(*level, uid="uid://one"),
        f"{scene}2.tscn": engines.godot_scene((f"res://{scene}1.tscn", "uid://one"), uid="uid://two"),
    }


clutter = st.dictionaries(
    st.sampled_from(
        ["skin.png", "SKIN.png", "maps", "a.glb", "a.mtl", "art/skin.png", "paint.res", "s2.tscn"]
    ),
    st.sampled_from([*COLOURS, b"mine"]),
    max_size=3,
)


@settings(max_examples=40)
@given(st.lists(kits(), min_size=2, max_size=3), st.sampled_from(["godot", "unity"]), clutter, st.data())
def test_every_export_works_harms_nothing_and_is_repeatable(studio, layouts, engine, there, data):
    foreign = (".mat",) if engine == "godot" else (".tscn", ".res")
    assets = [
        number
        for pack in map(studio.pack, layouts)
        for name, number in sorted(pack.ids.items())
        if not name.endswith((".godot", *foreign))
    ]
    game = studio.game(engine, {f"Assets/{name}": content for name, content in there.items()})
    history = []
    for _ in range(3):
        picks = data.draw(st.lists(st.integers(0, len(assets) - 1), min_size=1, max_size=6, unique=True))
        ids, dest = (
            [assets[pick] for pick in picks],
            game / data.draw(st.sampled_from(["Assets", "Assets/art"])),
        )
        options = {"on_conflict": data.draw(st.sampled_from(["skip", "rename"]))}
        before = files_in(game.parent)
        dry = studio.export(dest, *ids, dry_run=True, **options)
        report = studio.export(dest, *ids, **options)
        after = files_in(game.parent)

        assert dry.model_copy(update={"dry_run": False}) == report
        assert before.items() <= after.items() and not report.failed
        assert after.keys() - before.keys() == {Path(file.path).as_posix() for file in report.written}
        assert all(Path(file.path).is_relative_to(dest) for file in report.written)
        assert len(report.assets) == len(ids) or options["on_conflict"] == "skip"
        history.append((dest, ids, options, report))
        assert studio.export(dest, *ids, **options).written == []

    for dest, ids, options, report in history:
        if len(report.assets) == len(ids):
            assert studio.export(dest, *ids, **options).written == []
    if reports := [report for *_, report in history if report.assets]:
        studio.assert_working(game, *reports)
