from tests.daemon.export.studio import studio  # noqa: F401
