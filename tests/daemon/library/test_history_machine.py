"""Any sequence of writes, undone in full, gives back the first state; redone, the last."""

import tempfile
from contextlib import suppress
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule

from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.operations import organising as edits
from assetkeep_shared.operations.browsing import GetProject, ListCategories, ListProjects, ListTags
from assetkeep_shared.operations.finding import Search
from assetkeep_shared.operations.running import CheckHealth
from tests.harness.daemon import new_home
from tests.harness.library import InProcess, write
from tests.harness.packages import zip_of

FILES = {
    **dict.fromkeys(
        ["kit/fbx/rock.fbx", "kit/obj/rock.obj", "kit/tree.png", "kit/fx/step.wav", "more/a/moss.png"]
    ),
    "kit/town.zip": zip_of({"in/well.png": b"w"}),
}
words = st.sampled_from(["Moss", "moss", "old"])
asset_ids = st.lists(st.integers(1, 7), min_size=1, max_size=3)
bundle_id = st.integers(1, 9)
bundle_ids = st.lists(bundle_id, max_size=2)
few = st.integers(1, 2)
requests = st.one_of(
    st.builds(edits.CreateBundle, name=words, parent_bundle_id=st.none() | bundle_id),
    st.builds(edits.RenameBundle, id=bundle_id, name=words),
    st.builds(edits.MoveToBundle, asset_ids=asset_ids, bundle_ids=bundle_ids, target_bundle_id=bundle_id),
    st.builds(edits.MoveToBundle, asset_ids=asset_ids, bundle_ids=bundle_ids, top_level=st.just(True)),
    st.builds(edits.AddTag, tag=words, asset_ids=asset_ids),
    st.builds(edits.RemoveTag, tag=words, asset_ids=asset_ids),
    st.builds(edits.CreateCategory, name=words),
    st.builds(edits.RenameCategory, id=few, name=words),
    st.builds(edits.DeleteCategory, id=few),
    st.builds(edits.SetCategory, asset_ids=asset_ids, category_id=few),
    st.builds(edits.SetCategory, asset_ids=asset_ids, clear=st.just(True)),
    st.builds(edits.UpdateBundleCategories, bundle_ids=st.tuples(bundle_id), add_category_ids=st.tuples(few)),
    st.builds(
        edits.UpdateBundleCategories, bundle_ids=st.tuples(bundle_id), remove_category_ids=st.tuples(few)
    ),
    st.builds(edits.CreateProject, name=words),
    st.builds(edits.UpdateProject, id=few, name=words, description=words),
    st.builds(edits.DeleteProject, id=few),
    st.builds(edits.AddToProject, project_id=few, asset_ids=asset_ids, bundle_ids=bundle_ids),
    st.builds(edits.RemoveFromProject, project_id=few, asset_ids=asset_ids, bundle_ids=bundle_ids),
    st.builds(
        edits.UpdateAssets, asset_ids=asset_ids, bundle_ids=bundle_ids, notes=words, license=st.just("MIT")
    ),
    st.builds(edits.Remove, asset_ids=st.lists(st.integers(1, 7), max_size=1), bundle_ids=bundle_ids),
)


class History(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.disk = write(Path(self.folder.name, "disk"), FILES)
        self.library = InProcess(new_home(Path(self.folder.name, "home"))).start()
        self.library.add(self.disk / "kit")
        self.states = [self.state()]
        self.position = 0

    def state(self):
        library = self.library
        library.wait()
        projects = library.call(ListProjects()).items
        queries = ["", "moss", "old", "rock", "#moss"]
        return (
            library.assets(),
            library.assets(license="MIT"),
            library.tree(),
            library.call(ListTags()),
            library.call(ListCategories()),
            [library.call(GetProject(id=project.id)) for project in projects],
            [library.call(Search(query=query)) for query in queries],
        )

    def perform(self, action):
        newest = self.library.call(edits.ListHistory()).items[0].id
        with suppress(AssetkeepError):
            action()
        if self.library.call(edits.ListHistory()).items[0].id > newest:
            self.position += 1
            self.states[self.position :] = [self.state()]
        else:
            assert self.state() == self.states[self.position]

    @rule(some=st.lists(requests, min_size=1, max_size=5))
    def edit(self, some):
        for request in some:
            self.perform(lambda request=request: self.succeeds_or_explains(request))

    def succeeds_or_explains(self, request):
        try:
            self.library.call(request)
        except AssetkeepError as error:
            assert "unexpectedly" not in str(error)

    @rule(path=st.sampled_from(["", "kit", "kit/fx", "more", "kit/town.zip"]), into=st.none() | bundle_id)
    def import_again(self, path, into):
        self.perform(lambda: self.library.add(self.disk / path, into))

    @rule()
    def undo(self):
        if self.position:
            self.step(edits.Undo(), -1)

    @rule()
    def redo(self):
        if self.position < len(self.states) - 1:
            self.step(edits.Redo(), 1)

    @rule()
    def restart(self):
        self.library.restart()
        assert self.state() == self.states[self.position]

    def step(self, request, direction):
        self.library.call(request)
        self.position += direction
        assert self.state() == self.states[self.position]

    def teardown(self):
        try:
            while self.position:
                self.undo()
            self.restart()
            while self.position < len(self.states) - 1:
                self.redo()
            assert self.library.call(CheckHealth()).problems == []
        finally:
            self.library.stop()
            self.folder.cleanup()


TestHistory = History.TestCase
TestHistory.settings = settings(max_examples=12, stateful_step_count=16)
