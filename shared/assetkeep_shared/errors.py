"""The failures that a person or a model is meant to read."""


class AssetkeepError(Exception):
    """Something that the caller can put right. The message is one sentence that says how."""


class DaemonNotRunning(AssetkeepError):
    def __init__(self) -> None:
        super().__init__("Assetkeep is not running; start it with `assetkeep start`.")


class Unreadable(AssetkeepError):
    """A file is damaged, mislabelled, locked or past a limit. The message is recorded as the reason."""
