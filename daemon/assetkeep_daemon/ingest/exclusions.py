"""What an import leaves out: litter, caches, and anything that may be a secret.

What is not in the library can be neither seen nor exported by an assistant.
"""

from collections.abc import Collection

_LITTER = {"thumbs.db", "ehthumbs.db", "desktop.ini", "icon\r"}
_UNFINISHED = (".tmp", ".temp", ".part", ".partial", ".crdownload", ".download", ".swp", "~", ".blend@")
_SECRETS = {
    "export_presets.cfg", "export_credentials.cfg", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519",
    "credentials", "credentials.json", "secrets.json", "secrets.toml", "secrets.yaml", "secrets.yml",
    "secrets.cfg", "google-services.json", "googleservice-info.plist", "keystore.properties",
    "key.properties", "local.properties", "service-account.json", "service_account.json",
    "defaultcrypto.ini",
}  # fmt: skip
_SECRET_ENDINGS = (
    ".key", ".pem", ".p8", ".p12", ".pfx", ".ppk", ".keystore", ".jks", ".kdbx", ".gpg", ".env", ".snk",
    ".mobileprovision", ".provisionprofile", ".keychain", ".keychain-db", ".ovpn", ".gdkey", ".ulf",
)  # fmt: skip
_FILES = frozenset(_LITTER | _SECRETS)
_ENDINGS = _UNFINISHED + _SECRET_ENDINGS

_FOLDERS = {
    "__macosx",
    "__pycache__",
    "node_modules",
    "$recycle.bin",
    "system volume information",
    "lost+found",
}
_CACHES = {
    "unity": {"library", "temp", "logs", "obj", "usersettings"},
    "unreal": {"saved", "intermediate", "deriveddatacache", "binaries"},
}


def leaves_out_file(name: str) -> bool:
    name = name.lower()
    return name[0] == "." or name in _FILES or name.endswith(_ENDINGS) or ".keystore." in name


def leaves_out_folder(name: str, mark: str = "", beside: Collection[str] = ()) -> bool:
    """`mark` and `beside` tell of its parent: `Library` is a cache only at the root of a Unity project."""
    name = name.lower()
    engine = "unity" if "Assets" in beside and "Library" in beside and "Packages" in beside else mark
    return name[0] == "." or name in _FOLDERS or name in _CACHES.get(engine, ())
