import hashlib
import http.server
import threading

import pytest

from assetkeep_daemon.search import background
from assetkeep_daemon.search.networks import TextNetwork
from assetkeep_shared.config import SearchSettings
from tests.daemon.search.models import tiny_meaning
from tests.harness.daemon import eventually

NAMES = "chair torch barrel rock rocket boulder canoe boot sword coin gravestone gravestone_broken xyz_cube"


@pytest.fixture
def furnished(shelf, model):
    shelf.add(
        *(f"dungeon/{name}.glb" for name in NAMES.split()), "ui/chair.png", "ui/take_7.wav", "ui/beep.wav"
    )
    shelf.configure(semantic_model_folder=str(model))
    return shelf


def test_the_first_hit_is_what_was_meant(furnished):
    meant = {
        "something to sit on": "chair",
        "a light for my dungeon": "torch",
        "broken tombstone": "gravestone_broken",
        "weapon": "sword",
        "boat": "canoe",
    }
    for query, name in meant.items():
        assert next(iter(furnished.matches(query).items())) == (f"dungeon/{name}.glb", "meaning")
    assert furnished.found("seat", file_type="image") == ["ui/chair.png"]


def test_related_hits_come_last_and_are_marked(furnished):
    assert list(furnished.matches("rock").items()) == [
        ("dungeon/rock.glb", "exact"),
        ("dungeon/boulder.glb", "meaning"),
    ]
    assert furnished.found("rock", mode="text") == ["dungeon/rock.glb"]
    assert next(iter(furnished.matches("barel").items())) == ("dungeon/barrel.glb", "corrected")
    assert furnished.matches("rock", mode="semantic")["dungeon/rock.glb"] == "exact"


def test_a_misspelt_file_name_is_not_doubted_as_another_word_is(furnished):
    furnished.add("map/vulcano.png", "map/lava.png", "map/crater.png")
    furnished.wait()
    assert next(iter(furnished.matches("volcano").items())) == ("map/vulcano.png", "corrected")


def test_what_is_only_made_of_a_related_thing_is_not_added(furnished):
    furnished.add("dungeon/stone_large.glb", "dungeon/stairs_stone.glb")
    furnished.wait()
    assert {"dungeon/stone_large.glb", "dungeon/stairs_stone.glb"} & set(furnished.found("rock")) == {
        "dungeon/stone_large.glb"
    }


def test_most_of_a_querys_words_are_enough_by_meaning(furnished):
    furnished.add("dungeon/props/xq.glb")
    assert furnished.matches("dungeon room props")["dungeon/props/xq.glb"] == "meaning"


def test_nonsense_finds_nothing(furnished):
    nonsense = [
        "xqzvt",
        "flurbgrompf",
        "blorfle",
        "asdf qwer zxcv",
        "epistemology",
        "or not",
        "12345",
        "木箱",
    ]
    assert [query for query in nonsense if furnished.found(query)] == []


def test_tags_notes_and_embedded_text_have_meaning(furnished):
    furnished.read("ui/take_7.wav", "audio", text="puppy barking")
    furnished.tag("ui/beep.wav", "ambulance")
    furnished.update("dungeon/coin.glb", notes="Dropped by the wizard")
    furnished.wait()
    for query, path in {
        "dog": "ui/take_7.wav",
        "hospital": "ui/beep.wav",
        "sorcerer": "dungeon/coin.glb",
    }.items():
        assert furnished.found(query)[0] == path


@pytest.fixture
def tiny(tmp_path):
    return tiny_meaning(tmp_path / "tiny", "sofa couch", "keg cask")


def test_each_word_is_embedded_once_even_across_restarts(shelf, tiny, monkeypatch):
    shelf.add("sofa_1.glb", "sofa_2.glb")
    shelf.configure(semantic_model_folder=str(tiny))
    embedded, embed = [], TextNetwork.embed
    monkeypatch.setattr(
        TextNetwork, "embed", lambda self, texts: embedded.extend(texts) or embed(self, texts)
    )
    shelf.reopen()
    shelf.configure(semantic_model_folder=str(tiny))
    shelf.add("keg_sofa.glb", "keg.fbx")
    shelf.wait()
    assert {text.split()[-1] for text in embedded} == {"keg"}
    assert shelf.found("cask") == ["keg.fbx", "keg_sofa.glb"]


def test_switching_off_takes_effect_at_once(shelf, tiny):
    shelf.add("sofa.glb")
    shelf.configure(semantic_model_folder=str(tiny))
    assert shelf.matches("couch") == {"sofa.glb": "meaning"}
    shelf.index.configure(SearchSettings(semantic=False))
    assert (shelf.index.semantic_status.state, shelf.index.pending, shelf.found("couch")) == ("off", 0, [])
    assert "by text" in shelf.search("sofa", mode="semantic").hint


@pytest.mark.parametrize("broken", ["tokenizer.json", "onnx/model_quantized.onnx"])
def test_a_broken_model_says_so_and_leaves_text_search(shelf, tiny, broken):
    (tiny / broken).write_text("not this")
    shelf.add("sofa.glb")
    shelf.configure(semantic_model_folder=str(tiny))
    assert shelf.index.semantic_status.state == "unavailable"
    assert "search.semantic_model_folder" in shelf.index.semantic_status.detail
    assert shelf.found("sofa") == ["sofa.glb"]


class Hub(http.server.BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append(self)
        self.server.answering.wait()
        file = self.server.folder / self.path.partition("/resolve/main/")[2]
        body = file.read_bytes() if file.is_file() else b""
        self.send_response(200 if body else 404)
        etag = hashlib.sha256(body).hexdigest()
        for name, value in {"ETag": etag, "X-Repo-Commit": "0" * 40, "Content-Length": len(body)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body if self.command == "GET" else b"")

    do_GET = do_HEAD

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tiny, monkeypatch):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.folder, server.requests, server.answering = tiny, [], threading.Event()
        server.answering.set()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_TOKEN", "made-up")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.answering.set()
        server.shutdown()


def test_the_model_is_downloaded_once_and_anonymously(shelf, hub):
    shelf.add("sofa.glb")
    shelf.configure(semantic=True)
    assert shelf.found("couch") == ["sofa.glb"]
    assert all("/resolve/" in one.path and "Authorization" not in one.headers for one in hub.requests)
    hub.requests.clear()
    shelf.reopen()
    shelf.configure(semantic=True)
    assert (shelf.found("couch"), hub.requests) == (["sofa.glb"], [])


def test_a_failed_download_says_why_and_is_tried_again_later(shelf, hub, tiny, monkeypatch):
    hub.folder = tiny / "absent"
    shelf.add("sofa.glb")
    shelf.configure(semantic=True)
    assert shelf.index.semantic_status.state == "unavailable"
    assert "could not be downloaded" in shelf.index.semantic_status.detail
    hub.folder = tiny
    monkeypatch.setattr(background, "RETRY_SECONDS", 0)
    assert shelf.found("sofa") == ["sofa.glb"]
    shelf.wait()
    assert shelf.found("couch") == ["sofa.glb"]


def test_closing_does_not_wait_for_a_download(shelf, hub):
    hub.answering.clear()
    shelf.index.configure(SearchSettings())
    eventually(lambda: hub.requests)
    assert (shelf.index.semantic_status.state, shelf.index.pending) == ("downloading", 1)
    shelf.index.close()
    assert shelf.index.pending == 0
