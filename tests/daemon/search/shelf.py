"""A library that is filled through the store alone, with an index that follows it."""

import json

from assetkeep_daemon.search.index import Index
from assetkeep_daemon.search.postings import grouped
from assetkeep_daemon.store import labels
from assetkeep_daemon.store.database import IDS, listed
from assetkeep_shared.config import SearchSettings
from assetkeep_shared.operations.finding import ListAssets, Search
from tests.harness.daemon import eventually

TOP = "/home/someone/downloads"


def _inspection(asset_id, **columns):
    numbers = dict.fromkeys(("size", "mtime_ns", "version", "digest", "either_image"), 0)
    texts = dict.fromkeys(("file_type", "asset_class", "text", "refs", "uid", "problem"), "")
    return {"asset_id": asset_id, "facts": "{}"} | numbers | texts | columns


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
                "INSERT INTO asset_tags", [(self.ids[path], labels.key_of(name), name) for name in names]
            )
            writing.changes.tagged.add(self.ids[path])

    def read(self, path, file_type, facts=None, preview=None, **columns):
        row = _inspection(self.ids[path], file_type=file_type, facts=json.dumps(facts or {}), **columns)
        with self.store.writing_readings() as writing:
            writing.insert(f"REPLACE INTO inspections ({', '.join(row)})", [list(row.values())])
            if preview:
                writing.insert("REPLACE INTO previews", [(self.ids[path], preview)])
            writing.changes.read.add(self.ids[path])

    def label(self, entries):
        """Gives many assets, by id, the `file_type`, `asset_class`, `category` and `tag` of their entries."""
        with self.store.writing() as writing:
            for category, ids in grouped((entry.category for entry in entries.values()), entries).items():
                if category:
                    number = labels.add_category(writing, category)
                    writing.run(f"UPDATE assets SET category_id = ? WHERE id IN {IDS}", number, listed(ids))
                    writing.changes.categories.add(number)
                    writing.changes.organised.update(ids)
            tags = [(one, entry.tag, entry.tag) for one, entry in entries.items() if entry.tag]
            writing.insert("INSERT INTO asset_tags", tags)
            writing.changes.tagged.update(one for one, *_ in tags)
        rows = [
            list(_inspection(one, file_type=entry.file_type, asset_class=entry.asset_class).values())
            for one, entry in entries.items()
        ]
        with self.store.writing_readings() as writing:
            writing.insert(f"INSERT INTO inspections ({', '.join(_inspection(0))})", rows)
            writing.changes.read.update(entries)

    def configure(self, **settings):
        self.index.configure(SearchSettings(**{"semantic": "semantic_model_folder" in settings} | settings))
        self.wait()

    def wait(self):
        eventually(lambda: not self.index.pending, seconds=600)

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
