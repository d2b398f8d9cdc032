"""Whom a text names as the maker of a work."""

import re

from assetkeep_daemon.licences.passages import ADDRESS

_MAKING = (
    "created|made|distributed|designed|drawn|composed|modell?ed|painted|recorded|produced|written|developed"
    "|edited|donated|authored|performed|is|are"
)
_BY = re.compile(r"(?:\b(\w++)\W{1,3}+)?(?<![\w-])[Bb]y:?[ \t]++(?=([^\n]{2,120}))")
_STATED = re.compile(
    r"(?:\b(?:authors?|artists?|creators?|composer)(?:\(s\))?[ *]*+:|\b(?:credit|attribution) (?:goes )?to\b"
    r"|\bcopyright(?= *+(?:\(c\)|©|\d{4}))|©)[\s*]*+(?:(?:\(c\)|©|copyright|\d{4}|present|[-–,:]) *+)*+"
    r"(?=([^\n]{2,120}))",
    re.IGNORECASE,
)
_NOT_MAKING = re.compile(r"cc|commons|\w+ed|us|me|it|them|run|help|bound|abide", re.IGNORECASE)
_NAME_END = re.compile(
    r"(?<![ .][A-Z])\.(?:\s|$)|[(\[\]<|;:!\\]|\s[-–—]\s|\s(?:for|on|at|is|are|was|from|under|in|into|via|with|licen[cs]ed"
    r"|released|and (?:released|licen[cs]ed|is|are|if))\b|,\s+(?![A-Z@])|,?\s+(?:CC[0 -]|All [Rr]ights|MIT\b)",
)
_NOT_A_NAME = re.compile(
    r"(?:attribution|the|an?|default|me|us|this|using|\w+ing|nc|sa|nd)\b|[^\w@]|\d\.\d", re.I
)


def _name(text: str) -> str:
    text = ADDRESS.sub("(", text).lstrip("*_[` ")
    return " ".join(_NAME_END.split(text, maxsplit=1)[0].strip("*_`,. \t").split())


def authors_in(text: str) -> list[str]:
    names = [_name(found[1]) for found in _STATED.finditer(text)]
    for found in _BY.finditer(text):
        before, name = found[1] or "", _name(found[2])
        made = re.fullmatch(_MAKING, before, re.IGNORECASE) or (before[:1].isupper() and before.istitle())
        if before.lower() in ("cc", "commons") or (_NOT_MAKING.fullmatch(before) and not made):
            continue
        # In lower case it is a handle only if it stands alone.
        if not name[:1].islower() or (" " not in name and not _NOT_A_NAME.match(name)):
            names += [] if name.lower().startswith("attribution") else [name]
    return [name for name in names if len(name) > 1 and re.search(r"[^\W\d]", name)]
