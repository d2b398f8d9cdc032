import io

import numpy as np
import pytest
from PIL import Image

from assetkeep_shared.operations.browsing import GetAsset, GetContactSheet
from assetkeep_shared.operations.finding import Search
from tests.bench.corpus_report import LEAST_PERCENT, every_asset, outcomes, percent_drawn
from tests.harness.daemon import Daemon, new_home


@pytest.fixture(scope="module")
def library(corpus, tmp_path_factory):
    with Daemon(new_home(tmp_path_factory.mktemp("home"))) as daemon:
        daemon.add(corpus)
        yield daemon


def test_nearly_every_model_image_sound_and_font_has_a_real_preview(library):
    results = outcomes(library)
    assert len(results) > 2500
    assert percent_drawn(results) >= LEAST_PERCENT, [(asset.path, why) for asset, why in results if why]


def test_the_dungeon_fbx_barrels_are_brown(library):
    barrels, brown = (
        [
            asset.id
            for asset in every_asset(library, name_contains="barrel", extension="fbx", color=colour)
            if "kaykit-dungeon" in asset.path
        ]
        for colour in (None, "brown")
    )
    assert barrels == brown != []
    sheet = np.asarray(Image.open(io.BytesIO(library.call(GetContactSheet(asset_ids=barrels)).png)), int)
    assert (sheet[..., 0] > sheet[..., 2] + 30).mean() > 0.05


def test_a_recording_is_found_by_the_words_stored_in_it(library):
    found = library.call(Search(query="microphone", mode="text")).assets[0]
    assert "microphone" not in found.path
    assert "microphone" in library.call(GetAsset(id=found.id)).metadata["keywords"]
