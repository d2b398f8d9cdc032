import pytest

from assetkeep_daemon.licences.credits import attribution_owed, canonical_id, credits_markdown, overridden
from assetkeep_shared.errors import AssetkeepError

PACKS = {"Oaks/LICENSE": "By Jo Example\nCC-BY 4.0", "Rocks/License.txt": "By Al Example\nCC0"}


def test_credits_have_a_line_for_each_pack(pack):
    items = pack.write(PACKS).items("Oaks/a.png", "Oaks/sub/b.glb", "Rocks/a.png", "loose.png")
    assert credits_markdown(items, unlicensed=1) == (
        "## Credits\n\n"
        "- Oaks by Jo Example: [CC-BY-4.0](https://creativecommons.org/licenses/by/4.0/)\n"
        "- Rocks by Al Example: [CC0-1.0](https://spdx.org/licenses/CC0-1.0.html)\n\n"
        "<!-- No licence is known for 1 asset. -->\n"
    )
    assert credits_markdown([]) == ""


def test_attribution_is_owed_only_where_the_licence_asks(pack):
    (line,) = attribution_owed(pack.write(PACKS).items("Oaks/a.png", "Rocks/a.png", "loose.png"))
    assert line.startswith("Oaks by Jo Example: CC-BY-4.0 (see ")


def test_text_from_files_stays_inert(pack):
    pack.write({"CREDITS.md": "- a.png &lt;script&gt; &#91;x&#93;(javascript:y) \x1b[31m by Jo, CC-BY 4.0"})
    credits = credits_markdown(pack.items("a.png"))
    assert r"\<script\> \[x\](javascript:y)" in credits
    assert "\x1b" not in credits + attribution_owed(pack.items("a.png"))[0]


def test_an_override_settles_the_terms_and_keeps_the_authors(pack):
    (rock, stated), (loose, unknown) = pack.write(PACKS).items("Rocks/a.png", "loose.png")
    chosen = overridden(stated, "CC-BY-3.0")
    assert (chosen.id, chosen.source, chosen.authors) == (
        "CC-BY-3.0",
        "set by the user or their assistant",
        ["Al Example"],
    )
    assert attribution_owed([(rock, chosen)])[0].startswith("Rocks by Al Example: CC-BY-3.0")
    assert attribution_owed([(loose, overridden(unknown, "MIT"))]) == ["Forest Kit: MIT"]
    assert overridden(stated, "none").id is None


@pytest.mark.parametrize(
    ("typed", "spelled"),
    [
        ("cc-by-4.0", "CC-BY-4.0"),
        (" CC0 ", "CC0-1.0"),
        ("CC BY SA 3.0", "CC-BY-SA-3.0"),
        ("Custom", "custom"),
    ],
)
def test_an_id_is_spelled_rightly(typed, spelled):
    assert canonical_id(typed) == spelled


@pytest.mark.parametrize("typed", ["", "free", "CC-BY", "CC-BY-9.9", "CC BY 3.7", "MIT OR Apache-2.0"])
def test_what_is_no_id_is_refused(typed):
    with pytest.raises(AssetkeepError, match="SPDX"):
        canonical_id(typed)
