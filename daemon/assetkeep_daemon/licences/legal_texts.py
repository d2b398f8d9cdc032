"""The full texts of licences, whose own words would mislead a search for names and authors."""

import re

from assetkeep_daemon.licences.known import named_in

_CC_END = "may be contacted at"
_GNU_END = (
    "why-not-lgpl|instead of this license. ?$|that version for the library|all there is to it|gnu agpl, see"
)

# Its name, or nothing where its first words give it; then its first words and its last.
_TEXTS = (
    (
        "SIL Open Font License 1.1",
        r"sil open font license version 1\.1 - 26",
        "dealings in the font software",
    ),
    ("MIT License", "permission is hereby granted, free of charge, to any", "dealings in the software"),
    (
        "ISC License",
        "permission to use, copy, modify, and(?:/or)? distribute",
        "performance of this software",
    ),
    ("BSD-2-Clause", "redistribution and use in source and binary forms", "possibility of such damages?"),
    ("Zlib License", "this software is provided .as-is., without any", "from any source distribution"),
    ("Unlicense", "this is free and unencumbered software released", "dealings in the software"),
    ("CC0", "statement of purpose[ #*]*the laws of most jurisdictions", "this cc0 or use of the work"),
    ("", r"apache license version 2\.0, january 2004", "any such warranty or additional liability"),
    ("", r"gnu (?:lesser |library |affero )?general public license version \d(?:\.1)?, \w+ \w+", _GNU_END),
    ("", r"mozilla public license,? version 2\.0 =* ?1\. definitions", "as defined by the"),
    ("", r"attribution[\w -]{0,40} [1-4]\.\d \w*[ =#*]*creative commons corporation", _CC_END),
    ("", r"attribution[\w -]{0,40} 4\.0 international public license[ #*]*by exercising", _CC_END),
)
_SPACINGS = {" ": r"[\s>*]++", " ?": r"\s*+"}


def _however_spaced(words: str) -> re.Pattern[str]:
    def spaced(part: re.Match[str]) -> str:
        return _SPACINGS.get(part[0]) or part[0].replace(" ", r"\s")

    return re.compile(re.sub(r"\[[^\]]*\]| \??", spaced, words), re.IGNORECASE)


_PATTERNS = [(name, _however_spaced(first), _however_spaced(last)) for name, first, last in _TEXTS]


def _name_of(name: str, body: str) -> str:
    body = " ".join(body.lower().split())
    if name.startswith("BSD") and "endorse or promote" in body:
        return "BSD-3-Clause"
    if name.startswith("MIT") and "shall be included" not in body and "without warranty" in body:
        return "MIT-0"
    return name or next((named.terms for named in named_in(body[:200])), "")


def abridged(text: str) -> str:
    """With the name of each licence in the place of its full text."""
    for name, first, last in _PATTERNS:
        pieces, done = [], 0
        while start := first.search(text, done):
            end = last.search(text, start.end())
            pieces.append(text[done : start.start()])
            done = (end or start).end()
            pieces.append(f"\n\n{_name_of(name, text[start.start() : done])}\n\n")
            if end is None:
                break
        text = "".join([*pieces, text[done:]])
    return text
