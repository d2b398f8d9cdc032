"""A toast, and what is asked of the things that show one."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

Action = Callable[[], Awaitable[object]]
OnGone = Callable[[str, str | None], None]
"""Takes a toast's key, and the label of the button that ended it, if one did."""


@dataclass(frozen=True)
class Toast:
    key: str
    """A toast takes the place of the one with the same key."""
    title: str
    body: str = ""
    buttons: dict[str, Action] = field(default_factory=dict)
    percent: int | None = None
    lasting: bool = False
    """It stays until it is withdrawn or dismissed."""

    @property
    def seconds(self) -> int:
        return 0 if self.lasting else 12 if self.buttons else 6
