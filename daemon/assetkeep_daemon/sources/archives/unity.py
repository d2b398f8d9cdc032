"""A .unitypackage: a tar with a folder for each GUID, whose `pathname` gives the asset's real path."""

from collections.abc import Iterator

from assetkeep_daemon.sources.archives.tars import Tar
from assetkeep_daemon.sources.contents import Contents, Place, clean_name, limit_table
from assetkeep_shared.errors import Unreadable


class UnityPackage(Tar):
    def arrange(self, files: Iterator[tuple[str, Place, bytes]], contents: Contents) -> None:
        parts: dict[str, Place] = {}
        paths: dict[str, str] = {}
        path_bytes = 0
        for name, place, data in files:
            part = clean_name(name)
            parts[part] = place
            guid, _, role = part.rpartition("/")
            if role == "pathname":
                paths[guid] = data.partition(b"\n")[0].rstrip(b"\r\0").decode("utf-8-sig", "surrogateescape")
                path_bytes = limit_table(path_bytes + len(data))
        if parts and not paths:
            raise Unreadable("It is not a Unity package: it names no assets.")
        for guid, path in paths.items():
            if asset := parts.get(f"{guid}/asset"):
                contents.add(path, asset)
            if meta := parts.get(f"{guid}/asset.meta"):
                contents.add(f"{path}.meta", meta)
            if preview := parts.get(f"{guid}/preview.png"):
                contents.previews[clean_name(path)] = preview
        for part in parts:
            guid, _, role = part.rpartition("/")
            if role == "asset" and guid not in paths:
                contents.skip(part, "The package does not give its path.")
