"""assetkeep:// links. A link only navigates."""

import re
from typing import Literal, NamedTuple, cast

from assetkeep_shared.errors import AssetkeepError

LinkKind = Literal["asset", "bundle", "project"]


class Link(NamedTuple):
    kind: LinkKind
    id: int

    def __str__(self) -> str:
        return f"assetkeep://{self.kind}/{self.id}"

    @classmethod
    def parse(cls, text: str) -> "Link":
        found = re.fullmatch(r"assetkeep://(asset|bundle|project)/([0-9]{1,15})/?", text.strip().lower())
        if not found:
            raise AssetkeepError(
                "A link looks like assetkeep://asset/12, assetkeep://bundle/3 or assetkeep://project/1."
            )
        return cls(cast(LinkKind, found[1]), int(found[2]))
