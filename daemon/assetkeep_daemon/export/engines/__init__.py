"""The project around a destination, and what its engine expects."""

import os

from assetkeep_daemon.export.engines.base import Project
from assetkeep_daemon.export.engines.godot import GodotProject
from assetkeep_daemon.export.engines.unity import UnityProject
from assetkeep_daemon.export.engines.unreal import UnrealProject
from assetkeep_daemon.export.names import folder_of
from assetkeep_daemon.sources.naming import disk_path, library_name


def project_around(dest: str) -> Project:
    folder = dest
    while folder:
        try:
            names = {library_name(name) for name in os.listdir(disk_path(f"{folder}/"))}
        except OSError:
            names = set()
        for engine in (GodotProject, UnityProject, UnrealProject):
            if engine.is_root(names):
                return engine(folder)
        folder = folder_of(folder)
    return Project(dest)
