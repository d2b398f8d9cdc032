"""Whom a text names as the maker of a work."""

import re

from assetkeep_daemon.licences.subjects import ADDRESS, kinds_in

_BY = re.compile(r"(?:\b(\w++)\W{1,3}+)?(?<![\w-])[Bb]y:?[ \t]++(?=([^\n]{2,120}))")
_STATED = re.compile(
    r"(?:\b(?:authors?|artists?|creators?|composer)(?:\(s\))?:|\b(?:credit|attribution) (?:goes )?to\b"
    r"|\bcredit(?: required)?:(?= *+\w)|FileCopyrightText:"
    r"|\bcopyright(?= *+(?:\(c\)|©|\d{4}))|\b(?:is|are) copyright\b|©)\s*+"
    r"(?:(?:\(c\)|©|copyright|circa|\d{4}|present|by\b|[-–,:]) *+)*+"
    r"(?=([^\n]{2,120}))",
    re.IGNORECASE,
)
_UPLOADER = re.compile(r"freesound\.org/people/([\w.-]+)")
_MAKING = re.compile(
    "created|distributed|designed|composed|modell?ed|painted|recorded|produced|developed|edited|donated"
    "|made|drawn|written|authored|performed|modified|animated|rigged|remixed|contributed",
    re.IGNORECASE,
)
_NOT_MAKING = re.compile(
    r"(?i:cc|commons)|[a-z]{3,}ed|[A-Z][a-z]+ored|Inspired|Used|and|us|me|it|them|run|bound|abide"
)
_NAME_END = re.compile(
    r"(?<!\b[A-Z])\.(?:\s|$)|[(\[\]<{|;:!\\]|\s[-–—]\s|,\s+(?![A-Z@])"
    r"|,?\s+(?:CC[0 -]|All [Rr]ights|MIT\b)|,[^,]*\bby\b"
    r"|\s(?:and )?(?:for|on|at|is|are|was|from|under|in|into|via|with|if|to"
    r"|can|based|using|licen[cs]ed|released)\b"
)
_ASIDE = re.compile(r" ?\([^()]*+\)(?=, [A-Z@])")
_NEXT_NAME = re.compile(r", (?!Inc\b|Ltd\b|LLC\b|[JS]r\b)")
_NO_NAME = re.compile(
    r"(?i:attribution|creative comm|year\b)|\d\.\d"
    r"|(?:me|us|you|the|an?|default|hand|e-?mail|myself|[a-z]+ing)$"
)


def _name(text: str) -> str:
    site = ADDRESS.match(text)
    text = _ASIDE.sub("", text)
    name = site[0] if site else _NAME_END.split(ADDRESS.sub("(", text).lstrip("*_[` "), maxsplit=1)[0]
    return " ".join(name.strip("*_`,.() \t").split())


def _is_name(name: str) -> bool:
    """In lower case it is a handle only if it stands alone."""
    is_phrase = name[:1].islower() and " " in name
    return bool(re.search(r"[^\W\d]", name)) and not is_phrase and not _NO_NAME.match(name)


def authors_in(text: str) -> list[str]:
    names = [found[1] for found in _STATED.finditer(text)] + _UPLOADER.findall(text)
    for found in _BY.finditer(text):
        before = found[1] or ""
        # Running prose, as in "paid by card", has small letters on both sides.
        is_prose = re.match(r"[a-z]+ by [a-z]+(?![\w.])", found[0] + found[2]) and not kinds_in(before)
        if _MAKING.fullmatch(before) or not (_NOT_MAKING.fullmatch(before) or is_prose):
            names.append(found[2])
    lists = filter(_is_name, map(_name, names))
    return list(dict.fromkeys(name for listed in lists for name in _NEXT_NAME.split(listed)))
