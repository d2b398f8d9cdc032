from tests.harness.assistant import Assistant


def test_an_assistant_finds_real_assets_by_word_colour_meaning_and_likeness(daemon, corpus, model):
    daemon.set("search.semantic_model_folder", str(model))
    daemon.set("search.semantic", True)
    daemon.add(corpus / "kaykit-dungeon")
    with Assistant(*daemon.serve_mcp()) as assistant:

        def first(**arguments):
            return assistant.call("search", **arguments)["assets"][0]

        barrel = first(query="barel")
        assert (barrel["name"][:6], barrel["extension"], barrel["match"]) == ("barrel", "glb", "corrected")
        assert [variant["extension"] for variant in barrel["variants"]] == ["fbx", "obj"]
        assert first(query="brown barrel")["match"] == "exact"
        assert first(similar_to=barrel["id"])["name"].startswith("barrel")
        seat = first(query="something to sit on")
        assert (seat["name"], seat["match"]) == ("chair.gltf.glb", "meaning")
        assert assistant.call("search", query="corpus", mode="text")["total_assets"] == 0
