import pytest

from tests.harness.reference import DOCS, pages


@pytest.mark.parametrize("file", ["tools.md", "commands.md"])
def test_a_generated_page_is_true(file):
    assert (DOCS / file).read_text("utf-8") == pages()[file], "run `python -m tests.harness.reference`"
