import json

import pytest

from assetkeep_daemon.store.schema import MIGRATIONS
from assetkeep_shared.operations.organising import Redo, Undo
from tests.durability.freezing import FROZEN, digest, thaw, undo_edits
from tests.durability.stock import assert_whole, kit, organisation
from tests.harness.library import InProcess

pytestmark = pytest.mark.parametrize("version", range(1, len(MIGRATIONS) + 1))


def test_a_released_migration_never_changes(version):
    assert json.loads((FROZEN / f"{version}.json").read_text())["migration"] == digest(version)


def test_a_library_of_each_version_opens_whole(version, home, tmp_path):
    said = thaw(version, home, kit(tmp_path).parent)
    with InProcess(home) as library:
        library.wait()
        assert organisation(library) == said["organisation"]
        assert_whole(library)
        assert undo_edits(library) == said["undone"]
        library.call(Undo())
        assert library.assets() == []
        for _ in said["organisation"]["history"]:
            library.call(Redo())
        assert organisation(library)["assets"] == said["organisation"]["assets"]
        assert "Best" in library.tree()
