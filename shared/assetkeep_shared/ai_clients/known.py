"""Each client: where its user-level config lies, and how it spells a server."""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class AiClient:
    name: str
    title: str
    config_file: Callable[[], Path]
    url_key: str | None
    """None for a client that speaks stdio alone."""
    servers_key: str = "mcpServers"
    headers_key: str = "headers"
    fixed: dict[str, str] = field(default_factory=dict)


def _folder(variable: str, otherwise: str = "") -> Path:
    return Path(os.environ.get(variable) or Path.home() / otherwise)


def _app_settings() -> Path:
    if sys.platform == "win32":
        return _folder("APPDATA", "AppData/Roaming")
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support"
    return _folder("XDG_CONFIG_HOME", ".config")


def _claude_desktop_file() -> Path:
    usual = _app_settings() / "Claude/claude_desktop_config.json"
    if sys.platform == "win32":
        # An MSIX install reads its private copy of the folder first, and the usual one only without it.
        for private in _folder("LOCALAPPDATA", "AppData/Local").glob("Packages/Claude_*/LocalCache/Roaming"):
            file = private / "Claude" / usual.name
            if file.exists() or not usual.exists():
                return file
    return usual


CLIENTS = {
    client.name: client
    for client in (
        AiClient(
            "claude-code",
            "Claude Code",
            lambda: _folder("CLAUDE_CONFIG_DIR") / ".claude.json",
            url_key="url",
            fixed={"type": "http"},
        ),
        AiClient("claude-desktop", "Claude Desktop", _claude_desktop_file, url_key=None),
        AiClient(
            "codex",
            "Codex",
            lambda: _folder("CODEX_HOME", ".codex") / "config.toml",
            url_key="url",
            servers_key="mcp_servers",
            headers_key="http_headers",
        ),
        AiClient("cursor", "Cursor", lambda: Path.home() / ".cursor/mcp.json", url_key="url"),
        AiClient(
            "gemini",
            "Gemini CLI",
            lambda: _folder("GEMINI_CLI_HOME") / ".gemini/settings.json",
            url_key="httpUrl",
        ),
        AiClient(
            "vscode",
            "VS Code",
            lambda: _app_settings() / "Code/User/mcp.json",
            url_key="url",
            servers_key="servers",
            fixed={"type": "http"},
        ),
        AiClient(
            "windsurf",
            "Windsurf",
            lambda: Path.home() / ".codeium/windsurf/mcp_config.json",
            url_key="serverUrl",
        ),
    )
}
