"""Details, pictures and lists."""

import io

import pytest
from PIL import Image

from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.operations.browsing import GetAsset, GetBundleContents, GetContactSheet, GetThumbnail
from assetkeep_shared.operations.finding import ListAssets, Search
from tests.harness.daemon import eventually
from tests.harness.library import write
from tests.harness.models import obj, png


def details(library, name, **page):
    return library.call(GetAsset(id=library.named(name).id, **page))


def names(items):
    return [item.name for item in items]


def test_an_asset_tells_what_it_needs_lacks_and_serves(library, kit):
    rock = details(library, "rock.obj")
    assert (names(rock.dependencies), rock.missing_dependencies) == (["rock.mtl", "moss.png"], ["gone.png"])
    assert ([one.extension for one in rock.variants], rock.bundle.name) == (["fbx"], "obj")
    assert (rock.license, rock.license_source) == ("CC0-1.0", str(kit / "License.txt"))
    assert names(details(library, "moss.png").used_by) == ["rock.fbx", "rock.obj"]
    second = details(library, "rock.obj", offset=1, limit=1)
    assert (names(second.dependencies), second.totals["dependencies"]) == (["moss.png"], 2)
    well = details(library, "well.png")
    assert (well.in_package, well.source_package) == (True, str(kit / "town.zip"))


def test_an_answer_is_the_same_before_and_after_the_background_work(library, tmp_path):
    files = {f"rock {number}.obj": obj("rock.mtl") for number in range(40)}
    library.add(write(tmp_path / "pack", files | {"rock.mtl": "newmtl stone\n"}), wait=False)
    early = details(library, "rock 39.obj")
    library.wait()
    assert early.has_thumbnail and early.metadata["triangles"]
    assert early == details(library, "rock 39.obj")


def test_pictures_keep_to_their_sizes_and_documents_have_none(library, kit):
    def opened(request):
        return Image.open(io.BytesIO(library.call(request).png), formats=["PNG"])

    assert max(opened(GetThumbnail(id=library.named("rock.obj").id)).size) <= 256
    assert max(opened(GetContactSheet(asset_ids=[asset.id for asset in library.assets()])).size) <= 1024
    with pytest.raises(AssetkeepError, match="has no preview"):
        library.call(GetThumbnail(id=library.named("notes.txt").id))
    assert "Mind the gap" not in details(library, "notes.txt").model_dump_json()


def test_a_deleted_file_is_shown_as_missing(library, kit):
    assert "availability" not in library.named("moss.png").model_dump()
    (kit / "moss.png").unlink()
    eventually(lambda: library.named("moss.png").availability)
    assert details(library, "moss.png").availability == "missing"


def test_a_support_file_is_listed_only_by_its_extension(library, kit):
    contents = library.call(GetBundleContents(id=library.tree()["kit/obj"].id))
    assert (names(contents.assets), names(contents.ancestors)) == (["rock.obj"], ["kit"])
    assert names(library.assets(name_contains="rock")) == ["rock.fbx", "rock.obj"]
    assert names(library.assets(extension="mtl")) == ["rock.mtl"]


def test_details_come_with_a_list_only_when_asked_for(library, kit, tmp_path):
    library.add(write(tmp_path / "loose", {"fern.png": png("green")}))
    [hit] = library.call(Search(query="rock", details=True)).assets
    measured = library.call(GetAsset(id=hit.id)).metadata
    assert hit.details == {"license": "CC0-1.0"} | {
        name: measured[name] for name in ("size_metres", "triangles")
    }
    [fern] = library.assets(name_contains="fern", details=True)
    assert (fern.details["license"], fern.details["width"]) == (
        "none",
        details(library, "fern.png").metadata["width"],
    )
    assert "details" not in library.call(Search(query="rock")).assets[0].model_dump()


def test_a_bundle_s_licences_can_be_audited_in_one_call(library, kit, tmp_path):
    top = library.tree()["kit"].id
    library.add(write(tmp_path / "loose", {"fern.png": png("green")}), into=top)
    audit = library.call(GetBundleContents(id=top, with_licenses=True, limit=1))
    assert (audit.licenses, audit.unlicensed) == ({"CC0-1.0": 6}, 1)
    assert "CC0-1.0" in audit.credits
    assert "credits" not in library.call(GetBundleContents(id=top)).model_dump()


def test_a_bundle_that_a_search_finds_says_where_it_is(library, kit):
    [found] = library.call(Search(query="wells")).bundles
    assert found.inside == "kit/town.zip"


@pytest.mark.parametrize("name", ["bundle_id", "project_id", "category_id"])
def test_an_unknown_id_in_a_filter_is_no_empty_result(library, name):
    for operation in (Search, ListAssets):
        with pytest.raises(AssetkeepError, match="with id 9"):
            library.call(operation(**{name: 9}))
