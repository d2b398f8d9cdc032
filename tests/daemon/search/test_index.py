import pickle
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assetkeep_daemon.search import keeping, snapshot
from assetkeep_daemon.search.texts import Interned
from assetkeep_daemon.store.store import Store
from tests.daemon.search.shelf import Shelf
from tests.harness.daemon import eventually, new_home

PATHS = [
    f"{folder}/{name}"
    for folder in ("cave", "cave/fbx", "cave/obj/rocks", "town")
    for name in ("keg.fbx", "Keg.obj", "keg.mtl", "keg.uasset", "rock_2.png", "rock_2.jpg")
]
paths = st.sampled_from(PATHS)
steps = st.one_of(
    st.tuples(st.just("add"), st.lists(paths, max_size=8, unique=True)),
    st.tuples(st.just("tag"), paths, st.lists(st.sampled_from(["Old", "keg"]), unique=True)),
    st.tuples(st.just("read"), paths, st.sampled_from(["model", "sprite", "material"]), st.integers(0, 2)),
    st.tuples(
        st.just("update"), paths, st.sampled_from(["removed", "opened", "category_id"]), st.integers(0, 1)
    ),
    st.tuples(st.just("update"), paths, st.sampled_from(["bundle_id", "folder_id"]), st.integers(1, 5)),
    st.tuples(
        st.just("update"), paths, st.sampled_from(["name", "notes"]), st.sampled_from(["keg.glb", "cave.png"])
    ),
    st.tuples(
        st.just("bundle"),
        st.sampled_from([{"parent_id": None}, {"parent_id": 5}, {"name": "keg"}, {"removed": 1}]),
    ),
    st.tuples(
        st.just("folder"), st.sampled_from(["pack_id = 2", "ecosystem = 'unity'", "path = path || ' keg'"])
    ),
    st.just(("reopen",)),
)


def take(shelf, step):
    match step:
        case "add", some:
            shelf.add(*(path for path in some if path not in shelf.ids))
        case "tag", path, tags if path in shelf.ids:
            shelf.tag(path, *tags)
        case "read", path, file_type, number if path in shelf.ids:
            facts = {"triangles": number, "frames": number} if number else {}
            shelf.read(
                path,
                file_type,
                facts,
                text="rock " * number,
                colours="red " * number,
                look=bytes([9] * 64 * number),
            )
        case "update", path, column, value if path in shelf.ids:
            shelf.update(path, **{column: value})
        case "bundle", columns:
            shelf.update_bundle("cave/obj", **columns)
        case "folder", change:
            with shelf.store.writing() as writing:
                writing.changes.folders.update(
                    writing.column(f"UPDATE folders SET {change} WHERE id IN (2, 3) RETURNING id")
                )
        case ("reopen",):
            shelf.reopen()


def answers(shelf):
    return [
        shelf.search(query) for query in ("", "keg", "kegg", "red rock", "cave", "old")
    ], shelf.index.tag_counts()


@settings(max_examples=60)
@given(st.lists(steps, min_size=5, max_size=25))
def test_following_any_writes_gives_what_a_rebuild_gives(some):
    with tempfile.TemporaryDirectory() as folder, closing(Store(home := new_home(folder))) as store:
        shelf = Shelf(store, home.cache)
        shelf.add(*PATHS[::2])
        for step in some:
            take(shelf, step)
        assert shelf.index.disagreements() == []
        followed = answers(shelf)
        shelf.index.close()
        (home.cache / "search.index").unlink()
        shelf.reopen()
        assert answers(shelf) == followed
        shelf.index.close()


@given(st.lists(st.lists(st.text("abé", max_size=2), max_size=6), max_size=4))
def test_a_text_keeps_its_one_number_across_snapshots(batches):
    texts = Interned()
    for batch in batches:
        assert texts.of(texts.number(batch)) == batch
        texts = pickle.loads(pickle.dumps(texts))
    assert sorted(texts.all()) == sorted({""}.union(*batches))


def test_a_write_that_was_not_announced_is_a_disagreement(shelf):
    shelf.add("keg.glb")
    with shelf.store.writing() as writing:
        writing.run("UPDATE assets SET name = 'cup.glb'")
    assert shelf.index.disagreements() == ["The search index disagrees with the library about names."]


def test_a_snapshot_is_saved_when_quiet_and_spares_the_rebuild(shelf, monkeypatch):
    monkeypatch.setattr(keeping, "QUIET_SECONDS", 0.01)
    shelf.reopen()
    shelf.add("keg.glb")
    with monkeypatch.context() as patch:
        patch.setattr(keeping, "rebuilt", None)
        revision = snapshot.stamp(shelf.store.revision())
        eventually(lambda: snapshot.load(shelf.cache / "search.index", revision))
        shelf.reopen()
    shelf.add("keg.fbx", "cup.glb")
    assert shelf.found() == ["cup.glb", "keg.glb"]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda old, new: old,
        lambda old, new: b"",
        lambda old, new: new[:40],
        lambda old, new: new[:-9],
        lambda old, new: new.replace(b"cup", b"cap"),
    ],
)
def test_a_stale_or_damaged_snapshot_is_rebuilt(shelf, spoil):
    file, saved = shelf.cache / "search.index", []
    for name in ("keg.glb", "cup.glb"):
        shelf.add(name)
        shelf.reopen()
        saved.append(file.read_bytes())
    file.write_bytes(spoil(*saved))
    shelf.reopen()
    assert shelf.matches("cup") == {"cup.glb": "exact"}


def test_a_search_sees_a_write_whole_or_not_at_all(shelf):
    def write():
        for batch in range(30):
            shelf.add(*(f"p{batch}/keg_{n}.{kind}" for n in range(50) for kind in ("fbx", "glb")))

    with ThreadPoolExecutor() as pool:
        writing = pool.submit(write)
        while not writing.done():
            found = shelf.search("keg")
            assert found.total % 50 == 0
            assert all(len(hit.variant_ids) == 1 for hit in found.hits)
        writing.result()
    assert shelf.search("keg").total == 1500
