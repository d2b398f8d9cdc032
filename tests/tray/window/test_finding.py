from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from assetkeep_shared.operations.organising import AddTag, CreateBundle, CreateProject, UpdateAssets
from assetkeep_shared.operations.running import ShowLibrary
from tests.harness.serving import many_files
from tests.tray.window.driving import CONTROL, LEFT, SHIFT, found, press, sees, until

ALL = "barrel.obj", "coin.png", "crate.obj", "gem.png", "heart.png", "oak.png"


def test_search_as_you_type_with_filters_and_counts(user, daemon):
    user.shows(*ALL)
    until(lambda: user.grid.viewport().grab().toImage().pixelColor(user.tile("heart.png")) == QColor("red"))
    user.type("c")
    user.shows("coin.png", "crate.obj")
    user.type("ra")
    user.shows("crate.obj")
    user.type("zzzz")
    sees(user.window, "Nothing matches “crazzzz”")
    user.keys("Esc")
    user.shows(*ALL)

    tabs = user.window.filters.types
    until(lambda: tabs.tabText(1) == "Models 2")
    count = tabs.count()
    QTest.mouseClick(tabs, LEFT, pos=tabs.tabRect(1).center())
    user.shows("barrel.obj", "crate.obj")
    assert tabs.count() == count, "the other types stay on offer"
    press(user.window, "Clear filters")

    daemon.wait()
    daemon.call(AddTag(tag="R&D", asset_ids=[found(daemon, name).id for name in ("gem.png", "heart.png")]))
    until(user.window.filters.pills["Tag"].isVisible)
    assert user.filter("Tag", "R&&D") == "R&&D\t2"
    user.shows("gem.png", "heart.png")
    user.filter("Colour", "Red")
    user.shows("heart.png")
    user.filter("Colour", "Red")
    user.shows("gem.png", "heart.png")


def test_selecting_by_mouse_and_keyboard(user):
    user.click("coin.png")
    user.click("gem.png", SHIFT)
    assert user.selected == ["coin.png", "crate.obj", "gem.png"]
    user.click("crate.obj", CONTROL)
    assert user.selected == ["coin.png", "gem.png"]
    sees(user.window.details, "2 assets")
    user.click("gem.png")
    assert user.selected == ["gem.png"]
    user.keys("Home", "Shift+Right", "Ctrl+Right", "Ctrl+Right", "Ctrl+Space")
    assert user.selected == ["barrel.obj", "coin.png", "gem.png"]
    user.keys("Ctrl+A")
    assert user.selected == list(ALL)
    user.keys("Esc")
    assert user.selected == []
    user.type("hea")
    user.keys("Return")
    until(lambda: user.selected == ["heart.png"])


def test_far_rows_are_fetched_when_they_are_reached(daemon, open_window, tmp_path):
    daemon.add(many_files(tmp_path / "many", 1250), wait=False)
    user = open_window()
    user.keys("Down", "End")
    until(lambda: user.selected == ["pebble_01249.txt"] and "pebble_01249.txt" in user.names)
    user.keys("Shift+Home")
    until(lambda: len(user.selected) == 1250)

    for name in ("pebble_00700.txt", "pebble_01200.txt"):
        user.window.summon(found(daemon, name).link)
        until(lambda name=name: user.selected == [name] and name in user.names)


def test_details_lead_to_dependencies_and_back(user):
    user.click("barrel.obj")
    sees(user.window.details, "Triangles")
    user.keys("Ctrl+L")
    assert QApplication.clipboard().text() == user.context.selection.only.link
    press(user.window.details, "oak.png")
    until(lambda: user.selected == ["oak.png"])
    sees(user.window.details, "64 × 64 px")
    sees(user.window.details, "Used by")
    user.shows("barrel.obj", "crate.obj", "oak.png")
    user.keys("Alt+Left")
    user.shows(*ALL)


def test_variants_share_a_tile_and_each_can_be_chosen(daemon, pack, open_window):
    (pack / "models/crate.stl").write_text("solid a\nendsolid a\n")
    daemon.add(pack, wait=False)
    user = open_window()
    user.shows(*ALL)
    user.click("crate.obj")
    press(user.window.details, "STL")
    until(lambda: user.selected == ["crate.stl"])
    user.keys("Del")
    user.answer()
    user.shows(*set(ALL) - {"crate.obj"})


def test_find_similar(daemon, pack, open_window):
    (pack / "life.png").write_bytes((pack / "sprites/heart.png").read_bytes())
    daemon.add(pack)
    user = open_window()
    user.click("heart.png")
    press(user.window.details, "Find similar")
    sees(user.window.filters, "Similar to heart.png")
    until(lambda: user.names[:1] == ["life.png"])
    press(user.window, "Show all")
    user.shows(*ALL, "life.png")


def test_links_open_their_items(daemon, pack, open_window):
    daemon.add(pack, wait=False)
    gem = found(daemon, "gem.png")
    user = open_window(gem.link)
    until(lambda: user.selected == ["gem.png"])
    user.shows("coin.png", "gem.png", "heart.png")
    until(lambda: user.window.sidebar.currentItem() is user.entry("sprites") is not None)

    for link, words in (
        (daemon.call(CreateProject(name="Jam")).link, "Nothing in “Jam”"),
        (found(daemon, "oak.png").bundle.link, "models"),
    ):
        daemon.call(ShowLibrary(link=link))
        until(lambda link=link: str(user.context.results.view.place.link) == link)
        sees(user.window, words)
    user.window.summon(found(daemon, "barrel.mtl").link)
    user.shows("barrel.mtl")
    user.window.summon("assetkeep://asset/99999")
    user.toast("99999")
    user.window.summon("https://example.org")
    user.toast("A link looks like")


def test_names_are_never_markup(user, daemon):
    markup = "<b>bold</b> & <img src=x>"
    coin = found(daemon, "coin.png")
    daemon.call(AddTag(tag=markup, asset_ids=[coin.id]))
    daemon.call(UpdateAssets(asset_ids=[coin.id], notes=markup))
    daemon.call(CreateBundle(name=markup))
    user.click("coin.png")
    sees(user.window.details, markup)
    user.toast(markup)
    assert user.window.details.page.notes.toPlainText() == markup
    assert "&lt;b&gt;" in until(lambda: user.entry(markup)).toolTip(0)
    assert {one.textFormat().name for one in user.window.findChildren(QLabel) if one.text()} == {"PlainText"}


def test_tab_reaches_every_pane(user):
    user.click("coin.png")
    sees(user.window.details, "Notes")
    window, reached = user.window, set()
    for _ in range(60):
        user.keys("Tab")
        reached.add(QApplication.focusWidget())
    page = window.details.page
    wanted = window.toolbar.search, window.sidebar, window.filters.types, window.filters.pills["Colour"]
    assert reached >= {*wanted, user.grid, page.new_tag, page.notes, window.toolbar.history}


def test_tiles_change_size_and_the_size_is_kept(user, open_window):
    before = user.grid.tiling
    user.keys("Ctrl+=", "Ctrl+=")
    larger = user.grid.tiling
    assert larger.side > before.side and larger.columns < before.columns
    user.close()
    assert open_window().grid.tiling.side == larger.side
