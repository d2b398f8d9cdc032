"""The bearer token of the MCP endpoint, in an owner-only file of its own."""

import re
import secrets

from assetkeep_shared.paths import Home
from assetkeep_shared.saving import save_text


def read_token(home: Home) -> str:
    """Made on first use. A file that holds anything but a token is replaced, never trusted."""
    stored = home.token_file.read_bytes().strip() if home.token_file.exists() else b""
    return stored.decode() if re.fullmatch(rb"[0-9a-f]{48}", stored) else regenerate_token(home)


def regenerate_token(home: Home) -> str:
    token = secrets.token_hex(24)
    home.create()
    save_text(home.token_file, token + "\n", private=True)
    return token
