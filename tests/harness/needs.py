"""What a test needs from outside. Without it the test is skipped, or fails under ASSETKEEP_TEST_STRICT."""

import os
import shutil

import pytest


def unavailable(reason):
    (pytest.fail if os.environ.get("ASSETKEEP_TEST_STRICT") else pytest.skip)(reason)


def program(name):
    return shutil.which(name) or unavailable(f"{name} is not installed")
