"""Names in a zip that are not UTF-8. Nothing records their code page, so it is told from how they read."""

import re
from collections.abc import Sequence
from contextlib import suppress

_PLAIN = r"[\x00-\x7f]"
_ACCENTED = rf"(?:{_PLAIN}|[À-ÖØ-öø-ÿºª°](?![^\x00-\x7f]{{2}}))*"
# In order: each test is loose enough to pass some of what the earlier ones catch.
_READINGS = (
    ("cp932", r".*[ぁ-ヿ]{2}.*"),
    ("cp866", rf"(?=.*[А-я]{{3}})(?!.*[А-я][a-z])(?:{_PLAIN}|[А-яЁё№])*"),
    ("cp932", r"(?=.*[一-龥]{2})[^｡-ﾟ]*"),
    ("cp850", rf"(?!.*[a-z][À-Þ](?![A-Z])){_ACCENTED}"),
    ("cp1252", rf"(?=.*(?:[A-Za-z][À-ÿ]|[À-ÿ][A-Za-z])){_ACCENTED}"),
    ("cp866", rf"(?:{_PLAIN}|[А-яЁё№])*"),
    ("euc_kr", rf"(?:{_PLAIN}|[가-힣])*"),
    ("gb2312", r".*"),
    ("cp932", r"[^｡-ﾟ]*"),
    ("gbk", r".*[一-龥]{2}.*"),
)
_SAMPLE_BYTES = 1 << 16


def code_page_of(names: Sequence[bytes]) -> str:
    whole = b"/".join(names)
    for codec, pattern in _READINGS:
        with suppress(UnicodeDecodeError):
            if re.fullmatch(pattern, whole.decode(codec)[:_SAMPLE_BYTES], re.DOTALL):
                return codec
    return "cp437"
