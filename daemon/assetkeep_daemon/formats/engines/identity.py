"""The ids by which Godot and Unity know a file."""

import hashlib

from assetkeep_daemon.formats.base import Reference

ITSELF = Reference("")
"""Among the changes for `rewrite`: the copy's own uid and, for a `.import`, its file's path."""

_GODOT_DIGITS = "abcdefghijklmnopqrstuvwxy012345678"
_GODOT_BITS = 2**63 - 1


def godot_uid(number: int) -> str:
    if not 0 < number <= _GODOT_BITS:
        return ""
    digits = ""
    while number:
        number, digit = divmod(number, len(_GODOT_DIGITS))
        digits = _GODOT_DIGITS[digit] + digits
    return f"uid://{digits}"


def godot_number(uid: str) -> int:
    number = 0
    for digit in uid.removeprefix("uid://"):
        number = number * len(_GODOT_DIGITS) + _GODOT_DIGITS.index(digit)
    return number & _GODOT_BITS if uid else -1


def derived_uid(uid: str, salt: str) -> str:
    """Another uid or GUID of the same kind, the same each time."""
    digest = hashlib.blake2b(f"{uid} {salt}".encode(), digest_size=16).hexdigest()
    return godot_uid(int(digest, 16) & _GODOT_BITS) if uid.startswith("uid://") else digest
