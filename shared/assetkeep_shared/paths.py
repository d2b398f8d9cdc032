"""Where Assetkeep keeps its own files."""

import os
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Home:
    """The folders of one library. Everything in `cache` can be deleted and comes back."""

    config: Path
    data: Path
    cache: Path
    logs: Path

    @classmethod
    def under(cls, folder: Path) -> "Home":
        return cls(folder, folder / "data", folder / "cache", folder / "logs")

    @classmethod
    def locate(cls) -> "Home":
        if folder := os.environ.get("ASSETKEEP_HOME"):
            return cls.under(Path(folder).expanduser().resolve())
        import platformdirs

        folders = platformdirs.PlatformDirs("assetkeep", appauthor=False)
        return cls(
            folders.user_config_path, folders.user_data_path, folders.user_cache_path, folders.user_log_path
        )

    @property
    def chosen_folder(self) -> Path | None:
        """The `ASSETKEEP_HOME` that leads here, if this is not the default library."""
        return self.config if self == Home.under(self.config) else None

    @property
    def folders(self) -> tuple[Path, ...]:
        return self.config, self.data, self.cache, self.logs

    @property
    def config_file(self) -> Path:
        return self.config / "config.toml"

    @property
    def token_file(self) -> Path:
        return self.data / "token"

    @property
    def address_file(self) -> Path:
        return self.data / "control.json"

    @property
    def lock_file(self) -> Path:
        return self.data / "daemon.lock"

    @property
    def library_file(self) -> Path:
        return self.data / "library.db"

    @property
    def backups(self) -> Path:
        return self.data / "backups"

    @property
    def daemon_log(self) -> Path:
        return self.logs / "daemon.log"

    def create(self) -> None:
        for folder in self.folders:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
