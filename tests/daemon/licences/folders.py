"""A folder on disk, seen as the library would see it."""

from assetkeep_daemon.formats.files import LibraryFile
from assetkeep_daemon.licences.inheritance import Licences
from assetkeep_daemon.sources.naming import library_path

MIT = """MIT License

Copyright (c) 2021-2024 Example Studio

Permission is hereby granted, free of charge, to any person obtaining a copy of this software, provided
that this notice shall be included in all copies. The authors are not liable for any claim that arises
from the USE OR OTHER DEALINGS IN
THE SOFTWARE.
"""


class Imported:
    def __init__(self, root):
        self.root, self.licences = root, Licences(self)

    def write(self, files):
        for name, text in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode() if isinstance(text, str) else text)
        self.licences.forget()
        return self

    def file(self, name):
        path = self.root / name
        size, time = (path.stat().st_size, path.stat().st_mtime_ns) if path.exists() else (0, 0)
        return LibraryFile(0, library_path(path), size, time, library_path(self.root))

    def within(self, folder):
        return [self.file(path) for path in (self.root / folder).glob("*") if path.is_file()]

    def packs_around(self, file):
        return [file.pack]

    def of(self, name):
        return self.licences.of(self.file(name))

    def ids(self, *names):
        return [self.of(name).id for name in names]

    def items(self, *names):
        return [(self.file(name), self.of(name)) for name in names]
