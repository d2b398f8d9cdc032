import pytest

from tests.harness.serving import Serving, small_pack


@pytest.fixture(scope="module")
def serving(tmp_path_factory):
    """Shared by a module's tests, which leave its settings as they found them."""
    with Serving(tmp_path_factory.mktemp("home")) as running:
        running.add(small_pack(tmp_path_factory.mktemp("assets") / "Dungeon"))
        yield running


@pytest.fixture
def assistant(serving):
    with serving.assistant() as connected:
        yield connected


@pytest.fixture
def writes(serving):
    serving.set("mcp.allow_writes", True)
    yield
    serving.set("mcp.allow_writes", False)
