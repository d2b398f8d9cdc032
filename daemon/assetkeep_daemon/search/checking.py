"""Comparing two mirrors by what they say, whatever order they learned it in."""

from typing import Any

from assetkeep_daemon.search.mirror import Mirror
from assetkeep_daemon.search.postings import Postings, as_array


def differences(kept: Mirror, fresh: Mirror) -> list[str]:
    said, true = _contents(kept), _contents(fresh)
    return [
        f"The search index disagrees with the library about {part}."
        for part in true
        if said[part] != true[part]
    ]


def _contents(mirror: Mirror) -> dict[str, Any]:
    ids = as_array(mirror.live)
    fields = {
        "names": mirror.names.stems,
        "paths": mirror.paths,
        "notes": mirror.notes,
        "embedded text": mirror.embedded,
        "bundle names": mirror.bundle_names,
        "project names": mirror.project_names,
    }
    numbers = mirror.columns | {"variants": mirror.variants.leader}
    return {
        "which assets there are": (mirror.live, mirror.listed),
        "images and animations": (mirror.either_image, mirror.animated, mirror.drawn),
        "previews": mirror.looks_of(ids).tobytes(),
        "folders": mirror.folders.nodes,
        "bundles": mirror.bundles.nodes,
        "projects": mirror.projects,
        "categories": mirror.category_names,
        **{name: field.postings for name, field in fields.items()},
        **{name: column[ids].tobytes() for name, column in numbers.items() if name != "place"},
        **{
            f"the {name.removeprefix('by_').replace('_', ' ')} of assets": postings
            for name, postings in (vars(mirror) | vars(mirror.facets)).items()
            if isinstance(postings, Postings) and postings is not mirror.by_place
        },
    }
