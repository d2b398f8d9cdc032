import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assetkeep_shared.ai_clients import jsonc

keys = st.sampled_from(["a", "b", "//", "/*", '"', "},", "é"])
values = st.recursive(
    st.none() | st.booleans() | st.integers() | keys | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=8,
)
gaps = st.sampled_from(["", " ", "\n", "\r\n\t", '/* KEEP, "} */', "// KEEP ', {\n"])


def spelled(value, draw):
    """JSON with comments, odd spacing and trailing commas wherever they may stand."""
    if isinstance(value, dict):
        parts, brackets = [f"{spelled(k, draw)}:{spelled(v, draw)}" for k, v in value.items()], "{}"
    elif isinstance(value, list):
        parts, brackets = [spelled(each, draw) for each in value], "[]"
    else:
        return draw(gaps) + json.dumps(value) + draw(gaps)
    trailing = "," if parts and draw(st.booleans()) else ""
    return draw(gaps) + brackets[0] + ",".join(parts) + trailing + draw(gaps) + brackets[1] + draw(gaps)


def with_value(config, path, value):
    if not path:
        return value
    config = config if isinstance(config, dict) else {}
    return {**config, path[0]: with_value(config.get(path[0]), path[1:], value)}


@given(st.dictionaries(keys, values, max_size=3), st.lists(keys, min_size=1, max_size=3), values, st.data())
def test_one_value_changes_and_no_other(config, path, value, data):
    text = spelled(config, data.draw)
    assert jsonc.load(text) == config
    assert jsonc.load(jsonc.put(text, path, value)) == with_value(config, path, value)


@given(st.dictionaries(keys, values, max_size=3), st.data())
def test_adding_a_value_loses_no_comment(config, data):
    text = spelled(config, data.draw)
    assert jsonc.put(text, ["new"], 1).count("KEEP") == text.count("KEEP")


@pytest.mark.parametrize("indent", [2, 4, "\t"])
def test_an_addition_is_laid_out_like_its_neighbours(indent):
    before = {"servers": {"other": {"url": "x"}}, "theme": "dark"}
    edited = jsonc.put(json.dumps(before, indent=indent), ["servers", "new"], {"args": [1]})
    assert edited == json.dumps(with_value(before, ["servers", "new"], {"args": [1]}), indent=indent)


def test_a_comment_stays_on_the_line_of_its_value():
    assert jsonc.put('{\n  "a": 1 // one\n}', ["b"], 2) == '{\n  "a": 1, // one\n  "b": 2\n}'


@pytest.mark.parametrize("text", ["", " \n", "\ufeff", "// nothing yet", "/* nothing yet */\n"])
def test_an_empty_file_takes_a_value(text):
    edited = jsonc.put(text, ["a"], 1)
    assert edited.startswith(text)
    assert jsonc.load(edited) == {"a": 1}


def test_the_last_of_two_equal_keys_is_the_one_changed():
    assert jsonc.put('{"a": 1, "a": 2}', ["a"], 3) == '{"a": 1, "a": 3}'


@pytest.mark.parametrize("text", ["{", '{"a": 1} /* open', '{"a" 1}', "{'a': 1}", "{} {}", "{,}", "[,]"])
def test_damaged_text_is_refused(text):
    with pytest.raises(ValueError, match=r"line|comment"):
        jsonc.load(text)
