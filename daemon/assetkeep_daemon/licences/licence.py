"""The answer to "what may I do with this file, and whom do I thank?"."""

from dataclasses import dataclass
from typing import NamedTuple


class Credit(NamedTuple):
    source: str
    """The library path of the file that says so, or empty where only the user does."""
    terms: tuple[str, ...]
    authors: tuple[str, ...] = ()
    work: str = ""
    """The source's own words, where they are about particular works and not the whole pack."""
    certain: bool = True
    """False where the source names works, and the file may or may not be one of them."""


@dataclass(frozen=True, slots=True, eq=False)
class Licence:
    id: str | None = None
    """An SPDX id, "custom" or "mixed"; None where it is not known."""
    source: str | None = None
    credits: tuple[Credit, ...] = ()

    @property
    def authors(self) -> list[str]:
        return list(
            dict.fromkeys(name for credit in self.credits if credit.certain for name in credit.authors)
        )


UNKNOWN = Licence()
