"""The full texts of licences, whose own words would mislead a search for names and authors."""

import re

from assetkeep_daemon.licences.known import named_in

# What to call it, where empty by its own first words; then its first and last words.
_TEXTS = (
    ("SIL Open Font License 1.1", r"sil open font license version 1\.1 - 26", "dealings in the font software"),
    ("MIT License", "permission is hereby granted, free of charge, to any person", "dealings in the software"),
    ("ISC License", "permission to use, copy, modify, and(?:/or)? distribute this", "performance of this software"),
    ("BSD-2-Clause", "redistribution and use in source and binary forms", "possibility of such damages?"),
    ("Zlib License", "this software is provided .as-is., without any express", "from any source distribution"),
    ("Unlicense", "this is free and unencumbered software released", "dealings in the software"),
    ("", r"apache license version 2\.0, january 2004", "limitations under the license"),
    ("", r"gnu (?:lesser |affero )?general public license version \d(?:\.1)?, \w+ \w+", r"\Z"),
    ("", r"mozilla public license,? version 2\.0 =* ?1\. definitions", r"defined by the mozilla public license"),
    ("CC0", "statement of purpose[ #*]*the laws of most jurisdictions", "this cc0 or use of the work"),
    ("", r"attribution[\w -]{0,40} 4\.0 international[ =#*]*creative commons corporation", "contacted at"),
    ("", r"creative commons attribution[\w -]{0,40} 4\.0 international public license[ #*]*by ex", "contacted at"),
    ("", r"attribution[\w -]{0,40} [1-3]\.\d(?: unported)? creative commons corporation", "contacted at"),
)  # fmt: skip


def _however_spaced(words: str) -> re.Pattern[str]:
    pattern = re.sub(r"(\[[^\]]*\])| \??", lambda part: _spacing(part[0]), words)
    return re.compile(pattern, re.IGNORECASE)


def _spacing(part: str) -> str:
    return {" ": r"[\s>*]++", " ?": r"\s*+"}.get(part) or part.replace(" ", r"\s")


_PATTERNS = [(name, _however_spaced(first), _however_spaced(last)) for name, first, last in _TEXTS]


def _name_of(name: str, body: str) -> str:
    body = " ".join(body.lower().split())
    if name.startswith("BSD") and "endorse or promote" in body:
        return "BSD-3-Clause"
    if name.startswith("MIT") and "shall be included" not in body and "without warranty" in body:
        return "MIT-0"
    return name or named_in(body[:200])[0].terms


def abridged(text: str) -> str:
    """With the name of each licence in the place of its full text."""
    for name, first, last in _PATTERNS:
        pieces, done = [], 0
        while start := first.search(text, done):
            end = last.search(text, start.end())
            pieces.append(text[done : start.start()])
            done = end.end() if end else len(text)
            pieces.append(f"\n\n{_name_of(name, text[start.start() : done])}\n\n")
        text = "".join([*pieces, text[done:]])
    return text
