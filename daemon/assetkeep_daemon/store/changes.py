"""What a commit touched, so that whatever mirrors the database can follow it."""

from dataclasses import dataclass, field


@dataclass
class Changes:
    """Ids of rows that may have appeared, changed or gone. Listeners read the rows anew."""

    added: list[range] = field(default_factory=list)
    """New assets, which nobody has organised or read yet."""
    files: set[int] = field(default_factory=set)
    """Assets with another name, folder, size, time, `missing` or `opened`, or that were hidden or shown."""
    organised: set[int] = field(default_factory=set)
    """Assets with another bundle, category, notes or licence override."""
    tagged: set[int] = field(default_factory=set)
    read: set[int] = field(default_factory=set)
    """Assets whose row in `inspections` is new or changed."""
    folders: set[int] = field(default_factory=set)
    bundles: set[int] = field(default_factory=set)
    """Their categories count as part of them."""
    categories: set[int] = field(default_factory=set)
    projects: set[int] = field(default_factory=set)
    """Their members count as part of them."""
    places: set[str] = field(default_factory=set)
    """The paths of folders in or beneath which files came, changed or went."""
    revised: set[str] = field(default_factory=set)
    """The paths of such files, where they lie among others that may have been read already."""

    def __bool__(self) -> bool:
        return any(vars(self).values())
