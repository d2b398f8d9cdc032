"""A library that is filled through the store alone, with an index that follows it."""

import json

from assetkeep_daemon.search.index import Index
from assetkeep_shared.operations.finding import ListAssets, Search

TOP = "/home/someone/downloads"


class Shelf:
    """Each top folder is an imported pack, and bundles mirror the folders."""

    def __init__(self, store, cache):
        self.store, self.cache = store, cache
        self.index = Index(store, cache, lambda: None)
        self.ids, self.paths, self.folders = {}, {}, {}
        with store.writing() as writing:
            writing.run("INSERT INTO imports VALUES (1, ?, NULL, 'test', 0, 'done', '{}', NULL, 1)", TOP)

    def reopen(self):
        self.index.close()
        self.index = Index(self.store, self.cache, lambda: None)

    def add(self, *paths):
        with self.store.writing() as writing:
            first = len(self.ids) + 1
            rows = []
            for number, path in enumerate(paths, first):
                folder, _, name = path.rpartition("/")
                place = self._folder(writing, folder or "pack")
                self.ids[path], self.paths[number] = number, path
                rows.append((number, place, name, len(path), number % 7, number, 1, place))
            columns = "id, folder_id, name, size, mtime_ns, inode, import_id, bundle_id"
            writing.insert(f"INSERT INTO assets ({columns})", rows)
            writing.changes.added.append(range(first, first + len(paths)))

    def update(self, path, **columns):
        with self.store.writing() as writing:
            for column, value in columns.items():
                writing.run(f"UPDATE assets SET {column} = ? WHERE id = ?", value, self.ids[path])
                organised = column in ("bundle_id", "category_id", "notes", "license")
                (writing.changes.organised if organised else writing.changes.files).add(self.ids[path])

    def update_bundle(self, folder, **columns):
        with self.store.writing() as writing:
            for column, value in columns.items():
                writing.run(f"UPDATE bundles SET {column} = ? WHERE id = ?", value, self.folders[folder])
            writing.changes.bundles.add(self.folders[folder])

    def tag(self, path, *names):
        """Replaces its tags."""
        with self.store.writing() as writing:
            writing.run("DELETE FROM asset_tags WHERE asset_id = ?", self.ids[path])
            writing.insert(
                "INSERT INTO asset_tags", [(self.ids[path], name.casefold(), name) for name in names]
            )
            writing.changes.tagged.add(self.ids[path])

    def read(self, path, file_type, facts=None, preview=None, **columns):
        row = dict.fromkeys(("size", "mtime_ns", "version", "digest", "either_image"), 0)
        row |= dict.fromkeys(("asset_class", "text", "refs", "uid", "problem"), "")
        row |= {
            "asset_id": self.ids[path],
            "file_type": file_type,
            "facts": json.dumps(facts or {}),
        } | columns
        with self.store.writing_readings() as writing:
            writing.insert(f"REPLACE INTO inspections ({', '.join(row)})", [list(row.values())])
            if preview:
                writing.insert("REPLACE INTO previews", [(self.ids[path], preview)])
            writing.changes.read.add(self.ids[path])

    def search(self, query="", **options):
        return self.index.search(Search(query=query, **options))

    def found(self, query="", **options):
        return [self.paths[hit.id] for hit in self.search(query, **options).hits]

    def matches(self, query="", **options):
        return {self.paths[hit.id]: hit.match for hit in self.search(query, **options).hits}

    def listed(self, **options):
        return [self.paths[one] for one in self.index.listing(ListAssets(**options))[0]]

    def _folder(self, writing, path):
        if path not in self.folders:
            above, _, name = path.rpartition("/")
            parent = self._folder(writing, above) if above else None
            number = self.folders[path] = len(self.folders) + 1
            writing.run("INSERT INTO bundles (id, parent_id, name) VALUES (?, ?, ?)", number, parent, name)
            writing.insert(
                "INSERT INTO folders (id, parent_id, path, bundle_id, import_id, pack_id)",
                [(number, parent, f"{TOP}/{path}", number, 1, self.folders[path.partition("/")[0]])],
            )
            writing.changes.folders.add(number)
            writing.changes.bundles.add(number)
        return self.folders[path]
