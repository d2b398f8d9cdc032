"""A small library with some of everything in it, and all that it says of itself."""

from assetkeep_shared.operations import organising as edits
from assetkeep_shared.operations.browsing import GetAsset, GetThumbnail, ListCategories, ListProjects
from assetkeep_shared.operations.finding import Search
from assetkeep_shared.operations.running import CheckHealth, GetStatus
from tests.harness.library import write
from tests.harness.models import mtl, obj, png
from tests.harness.packages import zip_of


def kit(folder):
    return write(
        folder / "kit",
        {
            "License.txt": "License: (Creative Commons Zero, CC0)",
            "models/barrel.obj": obj("barrel.mtl"),
            "models/barrel.mtl": mtl("oak.png"),
            "models/oak.png": png((120, 80, 20)),
            "sprites/coin.png": png((250, 200, 0)),
            "sprites/épée.png": png((200, 200, 220)),
            "sprites/draft.png": png((0, 0, 0)),
            "extras.zip": zip_of({"icons/heart.png": png((220, 0, 0)), "icons/gem.png": png((0, 220, 220))}),
        },
    )


def stock(library, folder):
    """Makes one history entry of each kind, and leaves the last undone."""
    root = library.add(kit(folder)).root_bundle_id
    barrel, coin, heart, draft = (
        library.named(name).id for name in ("barrel.obj", "coin.png", "heart.png", "draft.png")
    )
    call = library.call
    call(edits.AddTag(tag="Treasure", asset_ids=[coin, heart]))
    favourites = call(edits.CreateBundle(name="Favourites")).id
    call(edits.MoveToBundle(asset_ids=[coin], target_bundle_id=favourites))
    props = call(edits.CreateCategory(name="Props")).id
    call(edits.SetCategory(asset_ids=[barrel], category_id=props))
    call(edits.UpdateBundleCategories(bundle_ids=[root], add_category_ids=[props]))
    game = call(edits.CreateProject(name="Dungeon", description="A small game")).id
    call(edits.AddToProject(project_id=game, asset_ids=[barrel], bundle_ids=[favourites]))
    call(edits.UpdateAssets(asset_ids=[barrel], notes="Leaks at the bottom", license="CC-BY-4.0"))
    call(edits.Remove(asset_ids=[draft]))
    call(edits.RenameBundle(id=favourites, name="Best"))
    call(edits.Undo())
    library.wait()


def organisation(library):
    """All that the user has made, a line for each thing."""
    call = library.call
    return {
        "assets": [_described(call(GetAsset(id=asset.id))) for asset in library.assets()],
        "bundles": [f"{one.id} {path}: {one.total_asset_count}" for path, one in library.tree().items()],
        "categories": [f"{one.id} {one.name}: {one.bundle_count}" for one in call(ListCategories()).items],
        "projects": [f"{one.id} {one.name}: {one.description}" for one in call(ListProjects()).items],
        "history": [f"{one.id} {one.label}: {one.undone}" for one in call(edits.ListHistory()).items],
    }


def _described(asset):
    category, projects = asset.category and asset.category.name, [project.name for project in asset.projects]
    details = asset.bundle.id, asset.tags, category, projects, asset.notes, asset.license
    return f"{asset.id} {asset.name}: {details}"


def problems(library):
    return " ".join(library.call(GetStatus()).problems)


def assert_reads_work(library):
    """Those that need no file to be written, though they may need one to be read afresh."""
    [barrel] = library.call(Search(query="leaks", mode="text")).assets
    details = library.call(GetAsset(id=barrel.id))
    assert details.metadata["triangles"]
    assert [needed.name for needed in details.dependencies] == ["barrel.mtl", "oak.png"]
    assert library.call(GetThumbnail(id=barrel.id)).png.startswith(b"\x89PNG")


def assert_whole(library):
    """Facts and previews are all on record, and search agrees with the library."""
    assert_reads_work(library)
    library.wait()
    assert [asset.name for asset in library.assets(color="red")] == ["heart.png"]
    health = library.call(CheckHealth())
    assert not health.problems, health.problems
