"""Whatever is done to a package, a file comes out right or not at all, and memory stays small."""

import gzip
import itertools
import struct
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assetkeep_daemon.sources.packages import list_package
from assetkeep_shared.errors import Unreadable
from tests.daemon.sources.samples import BUILDERS, FILES, read, read_all, sample
from tests.harness.mutation import cleanly

EDITS = st.lists(st.tuples(st.floats(0, 1, exclude_max=True), st.integers(0, 255)), min_size=1, max_size=4)
NUMBERS = itertools.count()


def edited(data, edits):
    changed = bytearray(data)
    for share, byte in edits:
        changed[int(share * len(changed))] = byte
    return bytes(changed)


def outcome(saved, name, data):
    package = saved(f"{next(NUMBERS)}{name}", data)
    with cleanly():
        return read_all(package)
    return {}


@pytest.mark.parametrize("name", BUILDERS)
@settings(max_examples=20)
@given(share=st.floats(0, 1, exclude_max=True))
def test_a_truncated_package_is_refused_or_whole(saved, name, share):
    data = sample(name)
    assert outcome(saved, name, data[: int(share * len(data))]) in ({}, FILES)


# A plain tar has no checksums for its files.
@pytest.mark.parametrize("name", [name for name in BUILDERS if name != "kit.tar"])
@settings(max_examples=30)
@given(edits=EDITS)
def test_a_mutated_package_gives_no_wrong_bytes(saved, name, edits):
    assert set(outcome(saved, name, edited(sample(name), edits)).values()) <= set(FILES.values())


@settings(max_examples=200)
@given(edits=EDITS)
def test_a_mutated_7z_header_with_right_checksums(saved, edits):
    data = sample("apart.7z")
    offset, size = struct.unpack_from("<QQ", data, 12)
    header = edited(data[32 + offset :], edits)
    start = struct.pack("<QQI", offset, size, zlib.crc32(header))
    data = data[:8] + struct.pack("<I", zlib.crc32(start)) + start + data[32 : 32 + offset] + header
    assert all(isinstance(name.encode(), bytes) for name in outcome(saved, "a.7z", data))


@settings(max_examples=100)
@given(edits=EDITS)
def test_a_mutated_tar_in_a_sound_gzip(saved, edits):
    data = gzip.compress(edited(gzip.decompress(sample("kit.unitypackage")), edits))
    assert not any(".." in name.split("/") for name in outcome(saved, "a.unitypackage", data))


def test_one_damaged_member_costs_only_itself(saved):
    package = saved("a.zip", sample("stored.ZIP").replace(b"barrel", b"BARREL", 1))
    assert len(list_package(package).members) == len(FILES)
    assert read(f"{package}/Assets/Barrel.FBX.meta") == b"guid: 1\n"
    with pytest.raises(Unreadable, match="checksum"):
        read(f"{package}/Assets/Barrel.FBX")
