"""What holds for the files of all engines and editors."""

import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assetkeep_daemon.formats import reading
from assetkeep_daemon.formats.base import Source, Trait
from assetkeep_daemon.formats.engines.identity import derived_uid
from assetkeep_daemon.formats.registry import format_of
from assetkeep_daemon.sources.naming import library_path
from tests.daemon.formats.engines.samples import SAMPLES, Folder
from tests.harness.mutation import cleanly, damaged

REWRITTEN = [name for name in SAMPLES if Trait.REWRITE in format_of(name).traits]
TEXTS = [name for name, data in SAMPLES.items() if b"\0" not in data]
NAMES = st.text("ab Zé火&'#()-_", min_size=1, max_size=40).map(lambda name: f"new {name}/x.png")


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    return Folder(tmp_path_factory.mktemp("samples"))


def moved(reference, path):
    climb = "../" * reference.target.startswith("../")
    target = reference.target and f"{climb}{zlib.crc32(reference.target.encode())}{path}"
    return reference._replace(target=target, uid=reference.uid and derived_uid(reference.uid, path))


def check_rewrite(name, data, path):
    reader = format_of(name).reader
    before = reader.references(data)
    changes = {reference: moved(reference, path) for reference in before}
    changed = reader.rewrite(data, changes)
    assert reader.references(changed) == [changes[reference] for reference in before]
    assert reader.rewrite(data, {reference: reference for reference in before}) == data
    return reader.rewrite(changed, {new: old for old, new in changes.items()})


@pytest.mark.parametrize("name", REWRITTEN)
@settings(max_examples=10)
@given(path=NAMES)
def test_a_rewrite_changes_the_references_and_nothing_else(name, path):
    restored = check_rewrite(name, SAMPLES[name], path)
    assert restored == SAMPLES[name] or restored.startswith(b"RSCC")


@pytest.mark.parametrize("name", TEXTS)
def test_a_file_saved_on_windows_reads_the_same(shared, tmp_path, name):
    data = b"\xef\xbb\xbf" + SAMPLES[name].replace(b"\n", b"\r\n")
    path = tmp_path / name.replace("/", "-").upper()
    path.write_bytes(data)
    found, plain = reading.inspect(library_path(path)), shared.found[name]
    assert (found.problem, found.references, found.uid, found.facts) == (
        "",
        plain.references,
        plain.uid,
        plain.facts,
    )
    assert check_rewrite(name, data, "x.png") == data


@pytest.mark.parametrize("name", SAMPLES)
@settings(max_examples=20)
@given(data=st.data())
def test_damage_gives_a_result_or_a_clean_error(shared, name, data):
    spoilt, reader = data.draw(damaged(SAMPLES[name])), format_of(name).reader
    try:
        shared.add(name, spoilt)
        source = shared.source(name)
        with cleanly():
            reading.inspect(source.path)
            reading.draw(source)
        if name in REWRITTEN:
            with cleanly(), reading.blaming(source):
                reader.rewrite(spoilt, {each: moved(each, "x.png") for each in reader.references(spoilt)})
    finally:
        shared.add(name, SAMPLES[name])


def test_real_files_are_read_and_rewritten(corpus):
    paths = [path for path in corpus.rglob("*.*") if format_of(path.name).module.startswith("engines")]
    assert len(paths) > 500
    for path in filter(lambda path: path.is_file(), paths):
        assert not reading.inspect(library_path(path)).problem, path
        if Trait.REWRITE in format_of(path.name).traits:
            data = Source(library_path(path)).read()
            assert check_rewrite(path.name, data, "é x.png") == data or data.startswith(b"RSCC"), path
