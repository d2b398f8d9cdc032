"""Telling an archive's kind by its first bytes, since downloads are often named wrongly."""

from collections.abc import Callable

from assetkeep_daemon.sources.archives.base import Archive
from assetkeep_daemon.sources.archives.zips import Zip
from assetkeep_daemon.sources.disk import open_regular
from assetkeep_daemon.sources.naming import extension_of
from assetkeep_shared.errors import Unreadable


def archive_of(key: str, name: str, locate: Callable[[], str]) -> Archive:
    with open_regular(locate()) as file:
        start = file.read(512)
    is_plain_tar = start.startswith(b"ustar", 257)
    if start.startswith(b"PK") and not is_plain_tar:
        return Zip(key, locate)
    if start.startswith(b"7z\xbc\xaf\x27\x1c"):
        from assetkeep_daemon.sources.archives.seven_zips import SevenZip

        return SevenZip(key, locate)
    if start.startswith(b"Rar!\x1a\x07"):
        from assetkeep_daemon.sources.archives.rars import Rar

        return Rar(key, locate)
    from assetkeep_daemon.sources.archives.tars import COMPRESSIONS, Tar
    from assetkeep_daemon.sources.archives.unity import UnityPackage

    extension = extension_of(name)
    if is_plain_tar or start.startswith(tuple(COMPRESSIONS)) or (start and extension == "tar"):
        return (UnityPackage if extension == "unitypackage" else Tar)(key, locate)
    if start.startswith(b"version https://git-lfs"):
        raise Unreadable("It is only a Git LFS pointer; run `git lfs pull` to get the package.")
    raise Unreadable("It is not an archive, despite its name." if start else "It is empty.")
