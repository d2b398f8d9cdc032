"""Writing Assetkeep's entry into a client's config, and telling whether the entry there is still good."""

import hashlib
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Protocol, Self
from urllib.parse import urlsplit

from assetkeep_shared.ai_clients import jsonc, toml
from assetkeep_shared.ai_clients.known import CLIENTS, AiClient
from assetkeep_shared.ai_clients.nesting import at, leaves
from assetkeep_shared.client import Client
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.operations.running import GetSettings, GetToken
from assetkeep_shared.paths import Home
from assetkeep_shared.saving import save_text

SERVER_NAME = "assetkeep"

Standing = Literal["connected", "stale", "not connected"]


class Syntax(Protocol):
    def load(self, text: str) -> Any: ...

    def put(self, text: str, keys: Sequence[str], value: Any) -> str: ...


@dataclass(frozen=True)
class Connector:
    """Sets clients up for one library, at its present address and with its present token."""

    home: Home
    url: str
    token: str

    @classmethod
    def ask(cls, daemon: Client) -> Self:
        return cls(daemon.home, daemon.call(GetSettings()).mcp.url, daemon.call(GetToken()).token)

    def snippet(self, client: AiClient) -> str:
        """A whole config file with nothing but Assetkeep in it."""
        self._remember_token()
        return _syntax(client).put("", (client.servers_key, SERVER_NAME), self._entry(client))

    def connect(self, client: AiClient) -> Path:
        """Returns the file that now holds the entry."""
        text, present = _read(client)
        self._remember_token()
        try:
            edited = self._edited(client, text, present)
            if _all_else(client, edited) != _all_else(client, text):
                raise ValueError("the edit would have changed other settings")
            save_text(client.config_file(), edited, private=client.url_key is not None)
        except (OSError, ValueError) as error:
            raise _left_alone(client, "could not be written", error) from None
        return client.config_file()

    def standing(self, client: AiClient) -> Standing:
        """An entry that leads to another library counts as not connected, so that it is never renewed."""
        try:
            present = _read(client)[1]
        except AssetkeepError:
            return "not connected"
        if not self._is_ours(client, present):
            return "not connected"
        return "connected" if self._works(client, present) else "stale"

    def stale_clients(self) -> list[AiClient]:
        return [client for client in CLIENTS.values() if self.standing(client) == "stale"]

    def _edited(self, client: AiClient, text: str, present: Any) -> str:
        entry = self._entry(client)
        # An entry of ours is mended value by value, which keeps what the user has added to it.
        for path, value in leaves(entry) if self._is_ours(client, present) else [((), entry)]:
            if at(present, path) != value:
                text = _syntax(client).put(text, (client.servers_key, SERVER_NAME, *path), value)
        return text

    def _entry(self, client: AiClient) -> dict[str, Any]:
        if client.url_key:
            headers = {"Authorization": self._authorisation}
            return {**client.fixed, client.url_key: self.url, client.headers_key: headers}
        bridge = {"command": sys.executable, "args": ["-P", "-m", "assetkeep_cli", "stdio"]}
        return {**bridge, "env": {"ASSETKEEP_HOME": self._folder}} if self._folder else bridge

    def _works(self, client: AiClient, entry: Any) -> bool:
        """An entry written by hand may differ from ours in any way that does not matter."""
        if not client.url_key:
            return shutil.which(str(entry["command"])) is not None
        return self._authorisation in str(entry) and f":{urlsplit(self.url).port}/mcp" in str(entry)

    def _is_ours(self, client: AiClient, entry: Any) -> bool:
        if not client.url_key:
            return at(entry, ["command"]) is not None and at(entry, ["env", "ASSETKEEP_HOME"]) == self._folder
        sent = at(entry, [client.headers_key, "Authorization"])
        return sent == self._authorisation or _digest(str(sent)) in self._given_out()

    @property
    def _authorisation(self) -> str:
        return f"Bearer {self.token}"

    @property
    def _folder(self) -> str | None:
        return str(self.home.chosen_folder) if self.home.chosen_folder else None

    @property
    def _digests_file(self) -> Path:
        return self.home.data / "tokens-given-out"

    def _given_out(self) -> set[str]:
        """Digests of this library's tokens, by which its entries are known after the token has changed."""
        return set(self._digests_file.read_text().split()) if self._digests_file.exists() else set()

    def _remember_token(self) -> None:
        save_text(self._digests_file, "\n".join(sorted({*self._given_out(), _digest(self._authorisation)})))


def _syntax(client: AiClient) -> Syntax:
    return toml if client.config_file().suffix == ".toml" else jsonc


def _read(client: AiClient) -> tuple[str, Any]:
    """The file's text, and Assetkeep's entry in it if there is one."""
    try:
        text = client.config_file().read_bytes().decode()
        config = _syntax(client).load(text)
        if not isinstance(config, dict) or not isinstance(config.get(client.servers_key), dict | None):
            raise ValueError(
                f"it should hold an object with the servers, by name, under {client.servers_key}"
            )
    except FileNotFoundError:
        return "", None
    except (OSError, ValueError, RecursionError) as error:
        raise _left_alone(client, "could not be read", error) from None
    return text, at(config, [client.servers_key, SERVER_NAME])


def _all_else(client: AiClient, text: str) -> tuple[Any, Any]:
    config = _syntax(client).load(text)
    servers = config.pop(client.servers_key, None) or {}
    return config, {name: server for name, server in servers.items() if name != SERVER_NAME}


def _left_alone(client: AiClient, what: str, error: Exception) -> AssetkeepError:
    reason = error.strerror if isinstance(error, OSError) else error
    return AssetkeepError(
        f"{client.config_file()} {what} ({reason}) and was left untouched; mend it, or add by hand what "
        f"`assetkeep connect {client.name} --print` shows."
    )


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
