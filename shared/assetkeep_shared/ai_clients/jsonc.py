"""Changing one value in a JSON file that may hold comments, leaving every other character as it was."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from assetkeep_shared.ai_clients.nesting import nested

_STRING = r'"[^"\\]*(?:\\.[^"\\]*)*"'
_COMMENT = re.compile(rf"{_STRING}|(\A\ufeff|//[^\r\n]*|/\*.*?(?:\*/|(\Z)))", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"{_STRING}|[{{\[]\s*,|(,(?=\s*[}}\]]))")
_GAP = re.compile(r"[\s,:]*")
_INDENT = re.compile(r"[ \t]*")
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    key: str
    key_start: int
    start: int
    end: int


def load(text: str) -> Any:
    """Raises `ValueError`. A file with nothing but comments counts as an empty object."""
    # Some clients keep megabytes of plain JSON here, and looking for comments is the slow part.
    with suppress(ValueError):
        return json.loads(text)
    bare = _bare(text)
    return json.loads(bare) if bare.strip() else {}


def put(text: str, keys: Sequence[str], value: Any) -> str:
    """`text` with `value` under the nested `keys`. Whatever on the way is not an object becomes one."""
    newline = "\r\n" if "\r\n" in text else "\n"
    if not _bare(text).strip():
        text += (newline if text.strip("\ufeff") and not text.endswith("\n") else "") + "{}" + newline
    bare = _bare(text)
    first_indented = re.search(r'^([ \t]+)"', bare.lstrip(), re.MULTILINE)
    layout = _Layout(text, bare, newline, first_indented[1] if first_indented else "  ")
    return layout.put(bare.index("{"), keys, value)


def _bare(text: str) -> str:
    """Plain JSON in which everything lies at the same offset as in `text`."""
    return _TRAILING_COMMA.sub(_blank, _COMMENT.sub(_blank, text))


def _blank(found: re.Match[str]) -> str:
    if found[1] is None:
        return found[0]
    if found[0].startswith("/*") and found[2] is not None:
        raise ValueError("a comment is never closed")
    return re.sub(r"[^\r\n]", " ", found[0])


class _Layout(NamedTuple):
    text: str
    bare: str
    newline: str
    step: str

    def put(self, opening: int, keys: Sequence[str], value: Any) -> str:
        members = list(self._members(opening))
        # Of two members with one key, parsers take the last.
        member = next((member for member in reversed(members) if member.key == keys[0]), None)
        if member and keys[1:] and self.bare[member.start] == "{":
            return self.put(member.start, keys[1:], value)
        value = nested(keys[1:], value)
        if not member:
            return self._append(opening, members, keys[0], value)
        written = self._written(value, self._indent_at(member.key_start))
        return self.text[: member.start] + written + self.text[member.end :]

    def _append(self, opening: int, members: list[_Member], key: str, value: Any) -> str:
        last = members[-1].end if members else opening + 1
        closing = self.bare.index("}", last)
        # Comments and any trailing comma stay with the member that they follow.
        trailer = self.text[last:closing].rstrip()
        comma = "," if members and "," not in _COMMENT.sub(_blank, trailer) else ""
        outer = self._indent_at(opening)
        on_own_line = members and "\n" in self.bare[opening : members[-1].key_start]
        indent = self._indent_at(members[-1].key_start) if on_own_line else outer + self.step
        added = f"{self.newline}{indent}{json.dumps(key)}: {self._written(value, indent)}{self.newline}"
        return self.text[:last] + comma + trailer + added + outer + self.text[closing:]

    def _members(self, opening: int) -> Iterator[_Member]:
        end = opening + 1
        while self.bare[key_start := self._after_gap(end)] != "}":
            key, key_end = _DECODER.raw_decode(self.bare, key_start)
            start = self._after_gap(key_end)
            end = _DECODER.raw_decode(self.bare, start)[1]
            yield _Member(key, key_start, start, end)

    def _after_gap(self, offset: int) -> int:
        return next(_GAP.finditer(self.bare, offset)).end()

    def _indent_at(self, offset: int) -> str:
        return next(_INDENT.finditer(self.text, self.text.rfind("\n", 0, offset) + 1))[0]

    def _written(self, value: Any, indent: str) -> str:
        return json.dumps(value, indent=self.step, ensure_ascii=False).replace("\n", self.newline + indent)
