"""What the menu shows that lives in other programs' files, of which the daemon sends no events."""

from dataclasses import dataclass, field

from assetkeep_shared import autostart
from assetkeep_shared.ai_clients.connecting import Connector, Standing
from assetkeep_shared.ai_clients.known import CLIENTS, AiClient
from assetkeep_shared.paths import Home


@dataclass(frozen=True)
class SetUp:
    starts_at_login: bool = False
    standings: dict[str, Standing] = field(default_factory=dict)

    @property
    def stale_clients(self) -> list[AiClient]:
        return [CLIENTS[name] for name, standing in self.standings.items() if standing == "stale"]


class SetUpReader:
    """Cheap to ask often: a config is parsed again only once it, the token or the port has changed."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._known: dict[str, tuple[object, Standing]] = {}

    def read(self, connector: Connector | None) -> SetUp:
        standings = {name: self._standing(connector, CLIENTS[name]) for name in CLIENTS} if connector else {}
        return SetUp(autostart.is_on(self._home), standings)

    def _standing(self, connector: Connector, client: AiClient) -> Standing:
        try:
            found = client.config_file().stat()
        except OSError:
            return "not connected"
        version = connector, found.st_ino, found.st_mtime_ns
        if client.name not in self._known or self._known[client.name][0] != version:
            self._known[client.name] = version, connector.standing(client)
        return self._known[client.name][1]
