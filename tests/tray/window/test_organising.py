from PySide6.QtTest import QTest

from assetkeep_shared.operations.browsing import GetProject, ListProjects
from assetkeep_shared.operations.finding import ListAssets
from assetkeep_shared.operations.organising import (
    AddTag,
    CreateBundle,
    CreateCategory,
    CreateProject,
    ListHistory,
)
from assetkeep_tray.style import breakable
from tests.harness.serving import many_files
from tests.tray.window.driving import CONTROL, LEFT, drag, found, press, sees, until


def onto(screen, user, name, place):
    drag(screen, user.grid.viewport(), user.tile(name), user.window.sidebar.viewport(), user.place(place))


def test_search_select_drag_to_a_bundle_and_undo(user, daemon, screen):
    def bundles():
        return {found(daemon, name).bundle.name for name in ("coin.png", "gem.png")}

    daemon.call(CreateBundle(name="Loot"))
    user.search("sprites")
    user.shows("coin.png", "gem.png", "heart.png")
    user.click("coin.png")
    user.click("gem.png", CONTROL)
    onto(screen, user, "coin.png", "Loot")
    user.toast("Moved 2 assets into 'Loot'")
    assert bundles() == {"Loot"}
    until(lambda: user.entry("Loot").node.files == 2)
    user.keys("Ctrl+Z")
    until(lambda: bundles() == {"sprites"} and user.entry("Loot").node.files == 0)
    user.keys("Ctrl+Shift+Z")
    until(lambda: bundles() == {"Loot"})


def test_drops_on_tags_categories_and_projects(user, daemon, screen):
    daemon.call(AddTag(tag="shiny", asset_ids=[found(daemon, "coin.png").id]))
    daemon.call(CreateCategory(name="Pickups"))
    project = daemon.call(CreateProject(name="Jam"))
    for place in ("shiny", "Pickups", "Jam"):
        onto(screen, user, "gem.png", place)
    gem = until(lambda: (gem := found(daemon, "gem.png")).projects and gem)
    assert (gem.tags, gem.category.name, gem.projects[0].name) == (["shiny"], "Pickups", "Jam")

    sidebar = user.window.sidebar.viewport()
    drag(screen, sidebar, user.place("kit"), sidebar, user.place("Jam"))
    until(lambda: daemon.call(GetProject(id=project.id)).bundles)
    user.visit("shiny")
    user.shows("coin.png", "gem.png")


def test_organising_by_keyboard_alone(user, daemon):
    user.keys("Ctrl+N")
    user.answer("Attic")
    until(lambda: user.entry("Attic"))
    user.search("gem")
    user.keys("Down")
    for keys, name in (("Ctrl+T", "blue"), ("Ctrl+G", "Pickups"), ("Ctrl+P", "Jam")):
        user.keys(keys)
        user.answer(name)
    user.keys("Ctrl+B")
    tree = user.dialog().focusWidget()
    until(lambda: len(list(tree.entries())) > 1)
    user.keys("Down")
    user.answer()
    gem = until(lambda: (gem := found(daemon, "gem.png")).bundle.name == "Attic" and gem)
    assert (gem.tags, gem.category.name, gem.projects[0].name) == (["blue"], "Pickups", "Jam")

    user.keys("Ctrl+3")
    user.type("rare")
    user.keys("Return")
    until(lambda: "rare" in found(daemon, "gem.png").tags)
    user.keys("Ctrl+Z")
    until(lambda: found(daemon, "gem.png").tags == ["blue"])
    press(user.window.details, "Remove blue")
    until(lambda: not found(daemon, "gem.png").tags)

    user.visit("Jam")
    user.keys("Ctrl+1", "F2")
    user.answer("Spring jam")
    sees(user.window.filters, "Spring jam")
    assert [one.name for one in daemon.call(ListProjects()).items] == ["Spring jam"]


def test_undo_in_the_search_field_takes_back_typing_only(user, daemon):
    user.search("gem")
    user.keys("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert user.window.toolbar.search.text() == ""
    user.context.session.edits.run(lambda _: None).result()
    assert not any(entry.undone for entry in daemon.call(ListHistory()).items)


def test_notes_go_to_the_asset_that_they_were_typed_for(user, daemon):
    user.click("coin.png")
    notes = user.window.details.page.notes
    until(notes.isVisible)
    notes.setFocus()
    user.type("spins")
    daemon.call(AddTag(tag="meanwhile", asset_ids=[found(daemon, "coin.png").id]))
    sees(user.window.details, "meanwhile")
    user.type(" fast")
    user.window.summon(found(daemon, "gem.png").link)
    until(lambda: found(daemon, "coin.png").notes == "spins fast")
    assert found(daemon, "gem.png").notes == ""


def test_removing_a_bundle_and_the_history(user, daemon, pack):
    user.unfold("kit")
    user.visit("sprites")
    user.keys("Ctrl+1", "Del")
    user.answer()
    user.shows("barrel.obj", "crate.obj", "oak.png")
    assert user.entry("sprites") is None and (pack / "sprites/gem.png").exists()

    press(user.window.toolbar, "History")
    entries = user.window.history.list
    until(lambda: entries.count() == 2)
    QTest.mouseClick(entries.viewport(), LEFT, pos=entries.visualItemRect(entries.item(0)).center())
    press(user.window.history, "Undo this change")
    until(lambda: "gem.png" in user.names and entries.item(0).font().strikeOut())


def test_the_history_wraps_what_does_not_fit(user, daemon):
    for length in range(40):
        daemon.call(CreateBundle(name="Wide words " + "i" * length))
    press(user.window.toolbar, "History")
    entries = user.window.history.list
    until(lambda: entries.count() == 41)
    rows = [entries.visualItemRect(entries.item(row)) for row in range(40)]
    assert rows[0].height() > rows[-1].height()
    assert max(row.width() for row in rows) <= entries.viewport().width()


def test_a_long_name_breaks_between_its_words():
    pieces = breakable("barrel_large_decorated.gltf.glb").split("\N{ZERO WIDTH SPACE}")
    assert pieces == ["barrel_", "large_", "decorated.gltf.glb"]


def test_what_an_assistant_does_appears_and_disturbs_nothing(daemon, assistant, open_window, tmp_path):
    daemon.set("mcp.allow_writes", True)
    daemon.add(many_files(tmp_path / "many", 300), wait=False)
    user = open_window()
    user.keys("Down", *["PgDown"] * 8)
    [name], top = until(lambda: user.selected), user.grid.top
    assert top > 0

    assistant.call("add_tag", tag="mossy", asset_ids=[found(daemon, name).id])
    sees(user.window.details, "mossy")
    until(lambda: user.entry("mossy") and user.context.results.at(user.grid.current_row).tags == ["mossy"])
    assert (user.selected, user.grid.top) == ([name], top)

    press(user.toast("Claude Code: Tagged 1 asset"), "Undo")
    until(lambda: user.entry("mossy") is None)
    assert daemon.call(ListAssets(tags=["mossy"])).total == 0

    assistant.call("open_in_app", link=found(daemon, "pebble_00001.txt").link)
    until(lambda: user.selected == ["pebble_00001.txt"] and "pebble_00001.txt" in user.names)


def test_a_long_list_of_bundles_comes_in_parts(daemon, open_window, tmp_path):
    for number in range(230):
        many_files(tmp_path / f"many/part_{number:03}", 1)
    daemon.add(tmp_path / "many", wait=False)
    user = open_window()
    user.unfold("many")
    parent, sidebar = user.entry("many"), user.window.sidebar
    more = until(lambda: parent.child(200))
    assert more.text(0) == "30 more…"
    sidebar.scrollToItem(more)
    QTest.mouseClick(sidebar.viewport(), LEFT, pos=sidebar.visualItemRect(more).center())
    until(lambda: user.entry("part_229"))
