"""Well-known licences: how texts name them, and what they ask."""

import re
from typing import NamedTuple

CUSTOM, MIXED, NONE = "custom", "mixed", "none"
PUBLIC_DOMAIN = "public domain"
UNTOLD = "untold"
"""A source speaks for a file but gives no terms, so a licence from further out must not stand in."""

_NO_CREDIT = {"CC0-1.0", "CC-PDM-1.0", "Unlicense", "0BSD", "MIT-0", "WTFPL", "Zlib", PUBLIC_DOMAIN}
_FOR_SOFTWARE = re.compile(r"MIT|Apache|BSD|0BSD|ISC|Zlib|[AL]?GPL|MPL|Unlicense|BSL")

_VERSION = (
    r"(?:[\s,:(-]*+(?:licen[cs]e)?[\s,(-]*+(?:version|v)?\.?\s*+(?P<version>[1-4](?:\.\d)?)(?![\d)]\d))?"
)
_CLAUSE = r"(?:[\s/_,+–-]*+(?:nc|nd|sa|non[\s-]?commercial|no[\s-]?deriv\w*(?: works)?|share[\s-]?alike)\b)"
_NAMES = {
    "CC0": r"\bcc[\s-]?(?:0|zero)\b|creative\s+commons?[\s:(-]+(?:zero|0)\b|publicdomain/zero",
    "CC-PDM": r"publicdomain/mark|public\s+domain\s+mark",
    "CC-BY": (
        r"(?:\bcc[\s_-]*+(?:by|attribution)\b|creativecommons\.org/licenses/by\b"
        r"|creative\s+commons?(?:\s+licen[cs]e)?[\s:,(-]*+(?:by[\s-]+)?(?:attribution|by)\b"
        r"|\b(?:cc|creative\s+commons)[\s-]?(?P<before>[1-4]\.\d)[\s-](?:by|attribution)\b"
        rf"|\battribution(?={_CLAUSE}|\s+[1-4]\.\d))"
        rf"(?P<clauses>(?:\s+[1-4]\.\d(?={_CLAUSE}))?{_CLAUSE}*+)/?{_VERSION}"
    ),
    "OGA-BY": rf"\boga[\s-]by{_VERSION}",
    "OFL": rf"(?:\bopen\s+font\s+licen[cs]e(?:\s+\(ofl\))?|(?-i:\bOFL\b)(?!\.txt|-FAQ)){_VERSION}",
    "MIT-0": r"\bmit(?:-0|\s+no\s+attribution)\b",
    "MIT": r"(?-i:\bMIT\b)(?!-0|\s+(?:No Attr|Media|Press))|\bmit\s+licen[cs]e",
    "Apache": rf"\bapache(?=[\s,-]*+(?:licen|v?2)){_VERSION}",
    "BSD": r"\bbsd[\s-](?P<version>[23])[\s-]clause|\b(?P<before>[23])[\s-]clause\s+bsd|\bbsd\s+licen[cs]e",
    "GPL": (
        r"(?:\b(?P<family>[al]?)gpl|\bgnu\s+(?P<long>lesser\s+|library\s+|affero\s+)?general\s+public\s+licen[cs]e)"
        rf"{_VERSION}(?P<later>\+|[\s-]or[\s-]later)?"
    ),
    "MPL": rf"(?:\bmozilla\s+public\s+licen[cs]e|\bmpl(?=[\s-]*+v?2)){_VERSION}",
    "Zlib": r"\bzlib(?:/libpng)?\s+licen[cs]e|(?:(?<=license: )|(?<=under ))zlib\b",
    "ISC": r"\bisc\s+licen[cs]e",
    "Unlicense": r"\bunlicense\b",
    "WTFPL": r"\bwtfpl\b",
    PUBLIC_DOMAIN: (
        r"(?:\b(?:released|placed|put|dedicated?|is|are|as|licen[cs]e:?)\s+(?:\w+\s+){0,3}?|^\W{0,4}|[(|:-]\s?)"
        r"public[\s-]domain\b(?!\s+mark)"
    ),
}
_PATTERNS = {family: re.compile(names, re.IGNORECASE) for family, names in _NAMES.items()}
_DENIAL = re.compile(r"(?:\bnot|n't|\bno longer|\bunlike|\bnever)\s+(?:\w+\s+){0,4}\W?\Z", re.IGNORECASE)
_QUESTION = re.compile(r"[\w ]{0,80}\?(?:\s|$)")
_ONLY_VERSION = {"CC0": "1.0", "CC-PDM": "1.0", "Apache": "2.0", "OFL": "1.1"}


class Named(NamedTuple):
    start: int
    end: int
    terms: str
    """An SPDX id or, where the text does not say enough for one, such as "CC-BY" or "public domain"."""


def _terms(family: str, found: re.Match[str]) -> str:
    parts = {name: (text or "").lower() for name, text in found.groupdict().items()}
    version = parts.get("version") or parts.get("before") or _ONLY_VERSION.get(family, "")
    if family == "BSD":
        return f"BSD-{version}-Clause" if version else family
    if family == "CC-BY":
        clauses = {"-NC": "nc|commercial", "-ND": "nd|deriv", "-SA": "sa|alike"}
        family += "".join(name for name, words in clauses.items() if re.search(words, parts["clauses"]))
        version = version or "".join(re.findall(r"\d\.\d", parts["clauses"]))
    if version and "." not in version:
        version += ".0"
    if family == "GPL":
        family = (parts["family"] or parts["long"][:1]).upper() + family
        version += ("-or-later" if parts["later"] else "-only") if version else ""
    return f"{family}-{version}" if version else family


def _is_asserted(found: re.Match[str]) -> bool:
    is_denied = _DENIAL.search(found.string, max(0, found.start() - 40), found.start()) or " not " in found[0]
    return not is_denied and not _QUESTION.match(found.string, found.end())


def named_in(text: str) -> list[Named]:
    """In the order of the text, leaving out those that it denies or only asks about."""
    return sorted(
        Named(*found.span(), _terms(family, found))
        for family, pattern in _PATTERNS.items()
        for found in pattern.finditer(text)
        if _is_asserted(found)
    )


def is_vague(terms: str) -> bool:
    """Whether it is short of an SPDX id."""
    return bool(re.fullmatch(rf"(CC|OGA)-BY[A-Z-]*|BSD|[AL]?GPL|MPL|{PUBLIC_DOMAIN}|{CUSTOM}", terms))


def refines(exact: str, vague: str) -> bool:
    if vague == PUBLIC_DOMAIN:
        return exact in ("CC0-1.0", "CC-PDM-1.0", "Unlicense")
    return is_vague(vague) and bool(re.match(rf"{vague}-\d", exact))


def is_for_software(terms: str) -> bool:
    return bool(_FOR_SOFTWARE.match(terms))


def asks_credit(terms: str) -> bool:
    return terms not in _NO_CREDIT


def address_of(terms: str) -> str:
    if found := re.fullmatch(r"CC-(BY[A-Z-]*)-(\d\.\d)", terms):
        return f"https://creativecommons.org/licenses/{found[1].lower()}/{found[2]}/"
    return "" if is_vague(terms) else f"https://spdx.org/licenses/{terms}.html"
