"""The library as search sees it: a bitmap for each word and value, and a column for each number."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import compress
from typing import get_args

import numpy as np
from pyroaring import BitMap

from assetkeep_daemon.formats.base import Format, Trait
from assetkeep_daemon.formats.registry import BY_EXTENSION, UNKNOWN
from assetkeep_daemon.render.looks import LOOK_BYTES
from assetkeep_daemon.search.facets import FacetValues
from assetkeep_daemon.search.names import Names
from assetkeep_daemon.search.postings import (
    Array,
    Key,
    Postings,
    as_array,
    as_bitmap,
    by_number,
    grouped,
    grown,
    positions,
    union,
)
from assetkeep_daemon.search.texts import Interned, TextField
from assetkeep_daemon.search.trees import Tree, place_of
from assetkeep_daemon.search.variants import PREFERRED, Variants
from assetkeep_daemon.search.vectors import Vectors
from assetkeep_daemon.search.vocabulary import Vocabulary
from assetkeep_daemon.search.words import words_of
from assetkeep_daemon.store import index_rows as rows
from assetkeep_shared.operations.shapes import FileType

FILE_TYPES: tuple[FileType, ...] = get_args(FileType)
_TYPE_NUMBER: dict[str, int] = {name: number for number, name in enumerate(FILE_TYPES)}
# One image may be classed as a sprite in one format and as a texture in another.
FAMILY = np.array([_TYPE_NUMBER["texture" if name == "sprite" else name] for name in FILE_TYPES], np.uint8)
_SELDOM_MEANT = {"material": 3, "scene": 3, "script": 10, "document": 20, "other": 20}
_TYPE_COST = np.array([_SELDOM_MEANT.get(name, 0 if name == "model" else 1) for name in FILE_TYPES], np.uint8)
_MEASURES = ("triangles", "pixels", "seconds")
_COLUMNS = {
    "folder": np.uint32,
    "bundle": np.uint32,
    "place": np.uint32,
    "size": np.int64,
    "modified": np.int64,
    "digest": np.int64,
    "credit": np.int64,
    "file_type": np.uint8,
    "cost": np.uint8,
} | dict.fromkeys(_MEASURES, np.float32)


class Mirror:
    """Only live assets are in it. It is not safe for threads."""

    def __init__(self) -> None:
        self.live, self.listed, self.either_image, self.animated = BitMap(), BitMap(), BitMap(), BitMap()
        self.columns: dict[str, Array] = {name: np.zeros(1, kind) for name, kind in _COLUMNS.items()}
        self.looks = Vectors(LOOK_BYTES, scale=1)
        self.drawn = BitMap()
        self.names = Names()
        self.paths, self.notes, self.embedded = TextField(), TextField(), TextField()
        self.bundle_names, self.project_names = TextField(), TextField()
        self.vocabulary = Vocabulary()
        self.variants = Variants()
        self.facets = FacetValues()
        self.folders: Tree[rows.Folder] = Tree()
        self.bundles: Tree[rows.Bundle] = Tree()
        self.projects: dict[int, tuple[BitMap, list[int]]] = {}
        self.category_names: dict[int, str] = {}
        self.tag_names: dict[str, str] = {}
        self.tags_with_word: dict[str, set[str]] = defaultdict(set)
        self.places = Interned()
        self.by_place: Postings[int] = Postings()
        self.within: Postings[int] = Postings()
        """The assets directly in each bundle."""
        self.beneath: Postings[int] = Postings()
        self.by_extension: Postings[str] = Postings()
        self.by_ecosystem: Postings[str] = Postings()
        self.by_licence: Postings[str] = Postings()
        self.by_colour: Postings[str] = Postings()
        self.by_main_colour: Postings[str] = Postings()
        self.by_measure: Postings[str] = Postings()

    def in_project(self, project: int) -> BitMap:
        assets, bundles = self.projects.get(project, (BitMap(), []))
        return (assets & self.live) | self.beneath.any_of(bundles)

    def costs(self, ids: Array) -> Array:
        """How far down among equal hits each goes, in a byte."""
        return self.columns["cost"].take(ids)

    def looks_of(self, ids: Array) -> Array:
        """For ascending ids. Zeros where there is no preview."""
        looks, drawn = np.zeros((len(ids), LOOK_BYTES), np.int8), positions(ids, self.drawn)
        looks[drawn] = self.looks.rows[ids[drawn]]
        return looks

    def set_folders(self, ids: Iterable[int], folders: dict[int, rows.Folder]) -> BitMap:
        """Returns the assets whose rows must be set again."""
        altered = self.folders.altered(ids, folders)
        old = self.folders.descendants(altered) & self.folders.nodes.keys()
        places = self.places.number([place_of(self.folders.nodes[one]) for one in old]).tolist()
        self.folders.update(altered, folders)
        nearby = as_array(self.by_place.any_of(places))
        return as_bitmap(nearby[np.isin(self.columns["folder"][nearby], list(old))])

    def set_bundles(self, ids: Iterable[int], bundles: dict[int, rows.Bundle]) -> None:
        altered = self.bundles.altered(ids, bundles)
        assets = as_array(self.within.any_of(self.bundles.descendants(altered)))
        self._leave_bundles(assets)
        self.bundles.update(altered, bundles)
        self._enter_bundles(assets)
        names = [bundles[one].name if one in bundles else "" for one in altered]
        self.vocabulary.add(self.bundle_names.assign(np.array(altered, np.intp), names))

    def set_projects(self, ids: Sequence[int], projects: dict[int, rows.Project]) -> None:
        for one in ids:
            self.projects.pop(one, None)
        self.projects |= {one: (BitMap(row.assets), row.bundles) for one, row in projects.items()}
        names = [projects[one].name if one in projects else "" for one in ids]
        self.vocabulary.add(self.project_names.assign(np.array(ids, np.intp), names))

    def set_files(self, asked: BitMap, files: rows.Files) -> None:
        """Starts these assets afresh, as unread and unorganised. Any that `files` lacks is gone."""
        if old := asked & self.live:
            self._remove(old)
        if not files.ids:
            return
        ids = np.array(files.ids, np.intp)
        self._make_room(int(ids.max()) + 1)
        columns = self.columns
        columns["folder"][ids], columns["bundle"][ids] = files.folders, files.bundles
        columns["size"][ids], columns["modified"][ids] = files.sizes, files.times
        self.live.update(files.ids)
        self.vocabulary.add(self.names.assign(ids, files.names))
        self._enter_folders(ids)
        self._classify_by_name(ids)
        self.listed -= as_bitmap(ids[np.array(files.opened, bool)])
        self._enter_bundles(ids)
        self._regroup(ids)

    def set_organisation(self, found: rows.Organisation) -> None:
        ids, members = np.array(found.ids, np.intp), BitMap(found.ids)
        moved = ids[self.columns["bundle"][ids] != found.bundles]
        self._leave_bundles(moved)
        self.columns["bundle"][ids] = found.bundles
        self._enter_bundles(moved)
        self.facets.assign(self.facets.categories, members, grouped(found.categories, found.ids))
        self._set_licences(members, found)
        self.vocabulary.add(self.notes.assign(ids, found.notes))

    def set_tags(self, asked: BitMap, tags: rows.Tags) -> None:
        keys: dict[int, tuple[str, ...]] = {}
        for one, key in zip(tags.ids, tags.keys, strict=True):
            if one in self.live:
                keys[one] = (*keys.get(one, ()), key)
        self.facets.assign(self.facets.tags, asked, grouped(keys.values(), keys))
        for key, name in dict(zip(tags.keys, tags.names, strict=True)).items():
            if self.tag_names.get(key) != name:
                self.tag_names[key] = name
                self.vocabulary.add(words := words_of(name) + words_of(key))
                for word in words:
                    self.tags_with_word[word].add(key)

    def set_readings(self, found: rows.Readings) -> None:
        ids, members = np.array(found.ids, np.intp), BitMap(found.ids)
        before = FAMILY[self.columns["file_type"][ids]]
        types, either = list(found.file_types), np.array(found.either_image, bool)
        unread = [row for row, file_type in enumerate(types) if not file_type]
        for suffix, some in grouped(self.names.suffix[ids[unread]].tolist(), unread).items():
            default = self._format(suffix)[1].file_type
            either[some] = default == "texture"
            for row in some:
                types[row] = default
        self._set_types(members, grouped(types, found.ids))
        self.either_image = (self.either_image - members) | as_bitmap(ids[either])
        self.animated = (self.animated - members) | as_bitmap(ids[np.array(found.animated, bool)])
        self.columns["digest"][ids] = found.digests
        self._set_measures(ids, found)
        self.facets.assign(self.facets.classes, members, grouped(found.asset_classes, found.ids))
        self._set_licences(members, found)
        self._set_colours(members, grouped(found.colours, found.ids))
        self._set_looks(ids, found.looks)
        self.vocabulary.add(self.embedded.assign(ids, found.texts))
        self._regroup(ids[before != FAMILY[self.columns["file_type"][ids]]])

    def _make_room(self, length: int) -> None:
        self.columns = {name: grown(column, length) for name, column in self.columns.items()}
        self.variants.make_room(length)

    def _remove(self, gone: BitMap) -> None:
        ids = as_array(gone)
        for members in (self.live, self.listed, self.either_image, self.animated, self.drawn):
            members.difference_update(gone)
        self.facets.forget(gone)
        for postings in (
            *(self.by_extension, self.by_ecosystem, self.by_licence),
            *(self.by_colour, self.by_main_colour, self.by_measure),
        ):
            postings.forget(gone)
        self._leave_bundles(ids)
        self.by_place.remove(by_number(self.columns["place"][ids], ids))
        self._regroup(ids)
        for field in (self.names.stems, self.paths, self.notes, self.embedded):
            field.assign(ids, [""] * len(ids))
        for name in ("digest", "credit", *_MEASURES):
            self.columns[name][ids] = 0

    def _format(self, suffix: int) -> tuple[str, Format]:
        extension = self.names.suffixes[suffix].rpartition(".")[2].lower()
        return extension, BY_EXTENSION.get(extension, UNKNOWN)

    def _enter_folders(self, ids: Array) -> None:
        by_folder = by_number(self.columns["folder"][ids], ids)
        folders = [self.folders.nodes[one] for one in by_folder]
        places = self.places.number(list(map(place_of, folders))).tolist()
        for folder, place, members in zip(folders, places, by_folder.values(), strict=True):
            self.columns["place"][members] = place
            self.by_place.add({place: members})
            self.by_ecosystem.add({folder.ecosystem: members})

    def _classify_by_name(self, ids: Array) -> None:
        by_type: dict[str, list[int]] = defaultdict(list)
        for suffix, members in by_number(self.names.suffix[ids], ids).items():
            extension, known = self._format(suffix)
            by_type[known.file_type] += members
            self.by_extension.add({extension: members})
            self.variants.preference[members] = (*PREFERRED, extension).index(extension)
            if known.file_type == "texture":
                self.either_image.update(members)
            if Trait.SUPPORT not in known.traits:
                self.listed.update(members)
            if known.ecosystem != "generic":
                _replace(self.by_ecosystem, BitMap(members), {str(known.ecosystem): members})
        self._set_types(as_bitmap(ids), by_type)

    def _set_types(self, members: BitMap, by_type: dict[str, list[int]]) -> None:
        self.facets.assign(self.facets.types, members, by_type)
        for file_type, some in by_type.items():
            ids, number = np.array(some), _TYPE_NUMBER[file_type]
            self.columns["file_type"][ids] = number
            self.columns["cost"][ids] = self.names.cost[self.names.stems.column[ids]] + _TYPE_COST[number]

    def _set_licences(self, members: BitMap, found: rows.Organisation | rows.Readings) -> None:
        _replace(self.by_licence, members, grouped(found.licences, found.ids))
        self.columns["credit"][found.ids] = found.credits

    def _set_colours(self, members: BitMap, palettes: dict[str, list[int]]) -> None:
        self.by_colour.forget(members)
        self.by_main_colour.forget(members)
        for palette, ids in palettes.items():
            self.by_colour.add(dict.fromkeys(palette.split(), ids))
            self.by_main_colour.add(dict.fromkeys(palette.split()[:1], ids))

    def _set_measures(self, ids: Array, found: rows.Readings) -> None:
        self.by_measure.forget(as_bitmap(ids))
        for name in _MEASURES:
            values = np.array(getattr(found, name), float)
            self.columns[name][ids] = np.nan_to_num(values).clip(0, np.finfo(np.float32).max)
            if known := ids[~np.isnan(values)].tolist():
                self.by_measure.add({name: known})

    def _set_looks(self, ids: Array, looks: list[str]) -> None:
        drawn = np.array([len(look) == 2 * LOOK_BYTES for look in looks], bool)
        self.drawn = (self.drawn - as_bitmap(ids)) | as_bitmap(ids[drawn])
        data = bytes.fromhex("".join(compress(looks, drawn)))
        self.looks.put(ids[drawn], np.frombuffer(data, np.int8).reshape(-1, LOOK_BYTES).astype(np.float32))

    def _by_bundle(self, ids: Array) -> tuple[dict[int, list[int]], dict[int, list[int]]]:
        """These assets by the bundle that they are in, and by each bundle that they are beneath."""
        within = by_number(self.columns["bundle"][ids], ids)
        beneath: dict[int, list[int]] = defaultdict(list)
        for bundle, members in within.items():
            for above, _ in self.bundles.lineage(bundle):
                beneath[above] += members
        return within, beneath

    def _leave_bundles(self, ids: Array) -> None:
        within, beneath = self._by_bundle(ids)
        self.within.remove(within)
        self.beneath.remove(beneath)

    def _enter_bundles(self, ids: Array) -> None:
        within, beneath = self._by_bundle(ids)
        self.within.add(within)
        self.beneath.add(beneath)
        pairs = self.columns["folder"][ids].astype(np.int64) << 32 | self.columns["bundle"][ids]
        homes, numbers = np.unique(pairs, return_inverse=True)
        paths = np.array([self._path(*divmod(home, 1 << 32)) for home in homes.tolist()], object)
        self.vocabulary.add(self.paths.assign(ids, paths[numbers].tolist()))

    def _path(self, folder: int, bundle: int) -> str:
        """The names of the imported folders and of the bundles that an asset is in."""
        names = [node.path.rpartition("/")[2] for _, node in self.folders.lineage(folder) if node.imported]
        names += [node.name for _, node in self.bundles.lineage(bundle)]
        return "/".join(dict.fromkeys(names))

    def _regroup(self, ids: Array) -> None:
        """Finds again the groups that these assets are in, or have just left."""
        self.variants.separate(ids)
        places = self.columns["place"]
        nearby = as_array(union([self.by_place[place] for place in set(places[ids].tolist())]) & self.listed)
        # A sieve keeps this cheap in a huge folder. What slips through it is only grouped as it was.
        sieve = np.zeros(1 << 16, bool)
        sieve[self._spellings(ids).astype(np.uint16)] = True
        nearby = nearby[sieve.take(self._spellings(nearby).astype(np.uint16))]
        families = FAMILY[self.columns["file_type"][nearby]]
        self.variants.join(nearby, families, self._spellings(nearby), places[nearby])

    def _spellings(self, ids: Array) -> Array:
        return self.names.spelling.take(self.names.stems.column.take(ids))


def _replace(postings: Postings[Key], members: BitMap, groups: dict[Key, list[int]]) -> None:
    """An empty key, or 0, means that those members have none."""
    postings.forget(members)
    postings.add({key: ids for key, ids in groups.items() if key})
