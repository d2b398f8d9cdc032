import pytest

from tests.daemon.export.studio import studio  # noqa: F401
from tests.harness.daemon import Daemon, new_home


@pytest.fixture(scope="session")
def corpus_daemon(corpus, tmp_path_factory):
    """It is not waited for, so exports read what they need on demand."""
    with Daemon(new_home(tmp_path_factory.mktemp("corpus"))) as running:
        running.add(corpus, wait=False)
        yield running
