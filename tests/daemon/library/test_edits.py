"""The rules of each edit, and of taking one back."""

import pytest

from assetkeep_daemon.library.context import HANDLERS
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.operations import organising as edits
from assetkeep_shared.operations.base import Access
from assetkeep_shared.operations.browsing import GetAsset, GetProject, ListCategories, ListTags
from assetkeep_shared.operations.catalogue import OPERATIONS
from assetkeep_shared.operations.finding import ListAssets, Search
from assetkeep_shared.operations.importing import ListRoots
from tests.harness.library import ASSISTANT


@pytest.fixture
def rock(library, kit):
    return library.named("rock.fbx").id


@pytest.fixture
def bundle(library, kit):
    return {path: found.id for path, found in library.tree().items()}


def refusal(library, request, *actor):
    """Its message, having checked that it left no trace."""
    before = library.labels()
    with pytest.raises(AssetkeepError) as refused:
        library.call(request, *actor)
    assert library.labels() == before
    return str(refused.value)


def newest_entry(library):
    return library.call(edits.ListHistory()).items[0].id


def test_every_operation_has_a_handler():
    assert set(HANDLERS) == set(OPERATIONS.values())


def test_an_assistant_gets_no_further_than_its_access(library):
    for operation in OPERATIONS.values():
        if told := {Access.USER: "Only the user", Access.WRITE: "Write tools are off"}.get(operation.access):
            assert told in refusal(library, operation.model_construct(), ASSISTANT)


def test_an_edit_reaches_every_format_and_counts_them_as_one(library, rock):
    rocks = library.call(edits.CreateBundle(name="Rocks"), ASSISTANT)
    stone = library.call(edits.CreateCategory(name="Stone"), ASSISTANT)
    assert (rocks.link, stone.link) == (f"assetkeep://bundle/{rocks.id}", None)
    library.call(edits.MoveToBundle(asset_ids=[rock], target_bundle_id=rocks.id), ASSISTANT)
    library.call(edits.SetCategory(asset_ids=[rock], category_id=stone.id), ASSISTANT)
    library.call(edits.AddTag(tag="grey", asset_ids=[rock]))
    found = library.assets(bundle_id=rocks.id, category_id=stone.id, tags=["grey"])
    assert [asset.name for asset in found] == ["rock.fbx", "rock.obj"]
    assert library.labels()[:3] == [
        "Tagged 1 asset 'grey'",
        "MCP: Put 1 asset in category 'Stone'",
        "MCP: Moved 1 asset into 'Rocks'",
    ]


def test_an_edit_that_changes_nothing_makes_no_entry(library, rock, bundle):
    project = library.call(edits.CreateProject(name="Game")).id
    category = library.call(edits.CreateCategory(name="Stone")).id
    library.call(edits.AddTag(tag="grey", asset_ids=[rock]))
    before = library.labels()
    for request in (
        edits.AddTag(tag="GREY", asset_ids=[rock]),
        edits.RemoveTag(tag="blue", asset_ids=[rock]),
        edits.SetCategory(asset_ids=[rock], clear=True),
        edits.RenameBundle(id=bundle["kit"], name="kit"),
        edits.RenameCategory(id=category, name="Stone"),
        edits.MoveToBundle(bundle_ids=[bundle["kit"]], top_level=True),
        edits.UpdateBundleCategories(bundle_ids=[bundle["kit"]], remove_category_ids=[category]),
        edits.UpdateProject(id=project),
        edits.RemoveFromProject(project_id=project, asset_ids=[rock]),
        edits.UpdateAssets(asset_ids=[rock], notes="", license="auto"),
    ):
        assert (library.call(request).changed, library.labels()) == (0, before), request


def test_one_unknown_id_refuses_the_whole_edit_and_says_where_ids_come_from(library, rock):
    request = edits.AddTag(tag="grey", asset_ids=[rock, 999])
    assert refusal(library, request, ASSISTANT) == "There is no asset with id 999; get ids from search."
    assert "`assetkeep search`" in refusal(library, request)
    assert not library.assets(tags=["grey"])


def test_a_tag_is_spelled_alike_in_edits_and_filters(library, rock):
    library.call(edits.AddTag(tag="#Big  Rock", asset_ids=[rock]))
    library.call(edits.AddTag(tag="big rock", asset_ids=[library.named("moss.png").id]))
    assert [tag.name for tag in library.call(ListTags()).items] == ["Big Rock"]
    assert len(library.assets(tags=["#BIG  rock"])) == len(library.assets(any_tags=["#big rock"])) == 3
    assert library.call(Search(query='#"big rock"')).total_assets == 2


@pytest.mark.parametrize("name", ["#", "\x1b\x07", "\u200b \u200b"])
def test_an_invisible_name_is_refused(library, rock, name):
    assert "something visible" in refusal(library, edits.AddTag(tag=name, asset_ids=[rock]))


def test_impossible_moves_are_skipped_and_the_rest_are_made(library, rock, bundle):
    well, target = library.named("well.png").id, bundle["kit/obj"]
    movers = [bundle["kit"], bundle["kit/town.zip/wells"], bundle["kit/town.zip"]]
    moved = library.call(
        edits.MoveToBundle(asset_ids=[rock, well], bundle_ids=movers, target_bundle_id=target)
    )
    assert moved.summary == "Moved 1 asset and 1 bundle into 'obj'"
    assert [(one.kind, one.id) for one in moved.skipped] == [
        ("asset", well),
        ("bundle", movers[0]),
        ("bundle", movers[1]),
    ]
    into_package = library.call(edits.MoveToBundle(asset_ids=[rock], target_bundle_id=movers[2]))
    assert (into_package.summary, len(into_package.skipped)) == ("Nothing was changed", 1)


def test_a_package_may_be_renamed_but_not_restructured(library, bundle):
    package, inner = bundle["kit/town.zip"], bundle["kit/town.zip/wells"]
    assert "package" in refusal(library, edits.CreateBundle(name="New", parent_bundle_id=package))
    assert "package" in refusal(library, edits.RenameBundle(id=inner, name="New"))
    library.call(edits.RenameBundle(id=package, name="Town"))
    assert "kit/Town/wells" in library.tree()


def test_a_forgotten_argument_clears_nothing(library, rock):
    assert "clear: true" in refusal(library, edits.SetCategory(asset_ids=[rock]))
    assert "top_level: true" in refusal(library, edits.MoveToBundle(asset_ids=[rock]))
    library.call(edits.UpdateAssets(asset_ids=[rock], notes="For the quarry"))
    library.call(edits.UpdateAssets(asset_ids=[rock], license="mit"))
    assert [hit.id for hit in library.call(Search(query="quarry")).assets] == [rock]
    project = library.call(edits.CreateProject(name="Game", description="A game")).id
    library.call(edits.UpdateProject(id=project, name="Quarry"))
    assert library.call(GetProject(id=project)).project.description == "A game"


def test_a_category_is_unique_and_goes_only_while_unused(library, rock, bundle):
    stone, wood = (library.call(edits.CreateCategory(name=name)).id for name in ("Stone", "Wood"))
    assert f"id {stone}" in refusal(library, edits.CreateCategory(name="STONE"))
    assert f"id {stone}" in refusal(library, edits.RenameCategory(id=wood, name="stone"))
    library.call(edits.RenameCategory(id=stone, name="STONE"))
    library.call(edits.SetCategory(asset_ids=[rock], category_id=stone))
    library.call(edits.UpdateBundleCategories(bundle_ids=[bundle["kit"]], add_category_ids=[wood]))
    assert "assets" in refusal(library, edits.DeleteCategory(id=stone))
    assert "1 bundle" in refusal(library, edits.DeleteCategory(id=wood))
    library.call(edits.SetCategory(asset_ids=[rock], clear=True))
    library.call(edits.DeleteCategory(id=stone))
    assert [(one.name, one.bundle_count) for one in library.call(ListCategories()).items] == [("Wood", 1)]


def test_a_project_holds_what_is_beneath_its_bundles_and_goes_only_while_empty(library, rock, bundle):
    project = library.call(edits.CreateProject(name="Game")).id
    library.call(edits.AddToProject(project_id=project, bundle_ids=[bundle["kit"]]))
    assert library.assets(project_id=project) == library.assets()
    assert "1 bundle" in refusal(library, edits.DeleteProject(id=project))
    beneath = edits.RemoveFromProject(project_id=project, asset_ids=[rock], bundle_ids=[bundle["kit/obj"]])
    skipped = library.call(beneath).skipped
    assert [one.kind for one in skipped if "through a bundle" in one.reason] == ["asset", "bundle"]
    library.call(edits.RemoveFromProject(project_id=project, bundle_ids=[bundle["kit"]]))
    library.call(edits.DeleteProject(id=project))
    assert library.call(edits.CreateProject(name="Next")).id > project


def test_a_licence_is_set_beneath_a_bundle_and_given_back(library, rock, bundle):
    everything = {"bundle_ids": [bundle["kit"]]}
    for wrong in ("mixed", "whatever you like"):
        assert "SPDX" in refusal(library, edits.UpdateAssets(**everything, license=wrong))
    edited = library.call(edits.UpdateAssets(**everything, license="cc-by-4.0"))
    assert edited.changed == library.call(Search()).total_assets
    assert len(library.assets(license="CC-BY-4.0", extension="mtl")) == 1
    assert library.assets(license="CC-BY-4.0") == library.assets()
    library.call(edits.UpdateAssets(**everything, license="auto"))
    assert library.call(GetAsset(id=rock)).license == "CC0-1.0"
    assert library.assets(license="cc0") == library.assets()


def test_a_filter_by_what_is_no_licence_does_not_pass_for_an_empty_result(library, kit):
    assert "SPDX" in refusal(library, ListAssets(license="CC-BY"))
    assert library.assets(license="GPL-3.0-only") == []


def test_a_search_of_an_empty_library_says_so(library):
    assert "assetkeep import" in library.call(Search(query="rock")).hint


def test_removing_touches_no_file_and_is_undone(library, kit, bundle):
    before, files = library.assets(), sorted(kit.rglob("*"))
    library.call(edits.Remove(bundle_ids=[bundle["kit"]]))
    assert (library.assets(), library.tree(), sorted(kit.rglob("*"))) == ([], {}, files)
    library.call(edits.Undo())
    assert library.assets() == before


def test_a_folder_is_listed_until_the_last_of_it_is_removed(library, rock, bundle):
    library.call(edits.MoveToBundle(asset_ids=[rock], top_level=True))
    library.call(edits.Remove(bundle_ids=[bundle["kit"]]))
    assert library.call(ListRoots()).items
    library.call(edits.Remove(asset_ids=[rock]))
    assert not library.call(ListRoots()).items


def test_an_assistant_undoes_its_own_changes_and_stops_at_the_user_s(library, rock):
    library.call(edits.AddTag(tag="first", asset_ids=[rock]), ASSISTANT)
    library.call(edits.AddTag(tag="mine", asset_ids=[rock]))
    library.call(edits.AddTag(tag="last", asset_ids=[rock]), ASSISTANT)
    library.call(edits.Undo(), ASSISTANT)
    assert "the user's own" in refusal(library, edits.Undo(), ASSISTANT)
    assert library.named("rock.obj").tags == ["first", "mine"]


def test_an_older_entry_is_undone_when_nothing_builds_on_it(library, rock):
    library.call(edits.AddTag(tag="early", asset_ids=[rock]))
    early = newest_entry(library)
    library.call(edits.AddTag(tag="late", asset_ids=[rock]))
    library.call(edits.UndoEntry(id=early))
    assert library.named("rock.obj").tags == ["late"]
    assert "already undone" in refusal(library, edits.UndoEntry(id=early))
    library.call(edits.Redo())
    assert library.named("rock.obj").tags == ["early", "late"]


@pytest.mark.parametrize(
    ("create", "build_on"),
    [
        (edits.CreateBundle, lambda made, rock: edits.MoveToBundle(asset_ids=[rock], target_bundle_id=made)),
        (edits.CreateBundle, lambda made, _: edits.CreateBundle(name="Inner", parent_bundle_id=made)),
        (edits.CreateBundle, lambda made, _: edits.RenameBundle(id=made, name="Other")),
        (edits.CreateCategory, lambda made, rock: edits.SetCategory(asset_ids=[rock], category_id=made)),
        (
            edits.CreateCategory,
            lambda made, _: edits.UpdateBundleCategories(bundle_ids=[1], add_category_ids=[made]),
        ),
        (edits.CreateProject, lambda made, rock: edits.AddToProject(project_id=made, asset_ids=[rock])),
    ],
)
def test_an_entry_that_a_later_one_builds_on_stays(library, rock, create, build_on):
    made = library.call(create(name="Rocks")).id
    entry = newest_entry(library)
    library.call(build_on(made, rock))
    before = library.tree(), library.call(GetAsset(id=rock))
    assert "undo the later ones first" in refusal(library, edits.UndoEntry(id=entry))
    assert (library.tree(), library.call(GetAsset(id=rock))) == before
    library.call(edits.Undo())
    assert library.call(edits.UndoEntry(id=entry)).entry.undone


def test_the_audit_log_keeps_what_the_history_forgets(library, rock):
    library.call(edits.AddTag(tag="grey", asset_ids=[rock]), ASSISTANT)
    library.call(edits.Undo())
    library.call(edits.CreateCategory(name="Stone"))
    assert "nothing to redo" in refusal(library, edits.Redo())
    library.restart()
    assert [(entry.client, entry.action) for entry in library.call(edits.ListAudit(limit=3)).items] == [
        ("command line", "Created category 'Stone'"),
        ("command line", "Undid: Tagged 1 asset 'grey'"),
        (ASSISTANT.client, "Tagged 1 asset 'grey'"),
    ]
