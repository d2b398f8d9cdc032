"""Organising by menu and keyboard: all that a drag does, and what it cannot."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from assetkeep_shared.client import Client
from assetkeep_shared.operations import organising as edits
from assetkeep_shared.operations.browsing import GetProject
from assetkeep_shared.operations.organising import Edit, Selection
from assetkeep_shared.operations.shapes import Project
from assetkeep_tray.window.actions.dragging import edit_for
from assetkeep_tray.window.parts.controls import Notes
from assetkeep_tray.window.parts.dialogs import Picker, Question, ask_name, confirm
from assetkeep_tray.window.parts.wording import named
from assetkeep_tray.window.sidebar.listing import children
from assetkeep_tray.window.sidebar.tree import Entry, PlaceTree
from assetkeep_tray.window.state.context import Context
from assetkeep_tray.window.state.view import Kind, Place

MOST_OFFERED = 2000
LICENCES = ["auto", "CC0-1.0", "CC-BY-4.0", "CC-BY-SA-4.0", "CC-BY-3.0", "MIT", "OFL-1.1", "custom", "none"]
_PICKERS = {
    "tag": ("Add a tag", "Add"),
    "category": ("Set the category", "Set"),
    "project": ("Add to a project", "Add"),
}


class Organising:
    def __init__(self, window: QWidget, context: Context) -> None:
        self._window, self._context, self._session = window, context, context.session
        self._edit = context.session.edit
        self._bundles: PlaceTree | None = None

    @property
    def selected(self) -> Selection:
        return Selection(asset_ids=self._context.selection.ids)

    def undo(self) -> None:
        self._session.edits.send(edits.Undo())

    def redo(self) -> None:
        self._session.edits.send(edits.Redo())

    def create(self, kind: Kind, parent_id: int = 0) -> None:
        ask_name(
            self._window, f"New {kind}", "Create", lambda name: self._edit(_creation(kind, name, parent_id))
        )

    def rename(self, place: Place) -> None:
        renaming: dict[str, Callable[..., Edit]] = {
            "bundle": edits.RenameBundle,
            "category": edits.RenameCategory,
            "project": edits.UpdateProject,
        }

        def rename(name: str) -> None:
            self._edit(renaming[place.kind](id=place.id, name=name))

        ask_name(self._window, f"Rename the {place.kind}", "Rename", rename, place.name)

    def describe(self, place: Place) -> None:
        def ask(project: Project) -> None:
            text = Notes("What the project is")
            text.setPlainText(project.description)
            question = Question(self._window, f"Describe “{place.name}”", "Save", text)
            text.setFocus()
            question.ask(lambda: self._edit(edits.UpdateProject(id=place.id, description=text.toPlainText())))

        self._session.edits.send(GetProject(id=place.id, limit=1), lambda found: ask(found.project))

    def delete(self, place: Place) -> None:
        if place.kind == "bundle":
            self._remove(Selection(bundle_ids=[place.id]), f"“{place.name}” and all in it")
        else:
            self._edit(
                (edits.DeleteProject if place.kind == "project" else edits.DeleteCategory)(id=place.id)
            )

    def remove_selected(self) -> None:
        self._remove(self.selected, named(list(self._context.selection.assets.values())))

    def put(self, cargo: Selection, kind: Kind) -> None:
        """Asks for a tag, category or project, which is made if it is new."""

        def ask(places: list[Place]) -> None:
            by_name = {place.name.casefold(): place for place in places}
            title, verb = _PICKERS[kind]
            picker = Picker(
                self._window, title, verb, f"A new or existing {kind}", [one.name for one in places]
            )
            picker.pick(lambda name: self._put(cargo, by_name.get(name.casefold()) or Place(kind, 0, name)))

        self._session.edits.run(lambda client: children(client, Place(kind), MOST_OFFERED), ask)

    def move(self, cargo: Selection) -> None:
        tree = self._bundles = self._bundles or PlaceTree(self._session)
        if not tree.topLevelItemCount():
            tree.add_heading("bundle", "The top level")
            tree.setMinimumHeight(320)
        tree.refresh()

        def move() -> None:
            if isinstance(entry := tree.currentItem(), Entry):
                self._put(cargo, entry.node.place)

        question = Question(self._window, "Move to a bundle", "Move", tree)
        question.finished.connect(lambda: tree.setParent(None))
        question.ask(move)
        tree.show()
        tree.setFocus()

    def remove_tag(self) -> None:
        ids, assets = self._context.selection.ids, self._context.selection.assets.values()
        picker = Picker(
            self._window, "Remove a tag", "Remove", "Tag", sorted({t for a in assets for t in a.tags})
        )
        picker.pick(lambda tag: self._edit(edits.RemoveTag(tag=tag, asset_ids=ids)))

    def clear_category(self) -> None:
        self._edit(edits.SetCategory(asset_ids=self._context.selection.ids, clear=True))

    def take_category_off(self, bundle_id: int, name: str) -> None:
        def take_off(places: list[Place]) -> None:
            ids = [place.id for place in places if place.name == name]
            self._edit(edits.UpdateBundleCategories(bundle_ids=[bundle_id], remove_category_ids=ids))

        self._session.edits.run(lambda client: children(client, Place("category"), MOST_OFFERED), take_off)

    def take_out_of_project(self) -> None:
        project, ids = self._context.results.view.place, self._context.selection.ids
        self._edit(edits.RemoveFromProject(project_id=project.id, asset_ids=ids))

    def set_licence(self, cargo: Selection) -> None:
        hint = "An SPDX id, or auto for the pack’s own"
        Picker(self._window, "Set the licence", "Set", hint, LICENCES).pick(
            lambda licence: self._edit(edits.UpdateAssets(**dict(cargo), license=licence))
        )

    def _put(self, cargo: Selection, place: Place) -> None:
        if place.id or place.kind in ("tag", "bundle"):
            if edit := edit_for(cargo, place):
                self._edit(edit)
            return

        def create(client: Client) -> Place:
            return Place(place.kind, client.call(_creation(place.kind, place.name)).id or 0)

        self._session.edits.run(create, lambda made: self._put(cargo, made))

    def _remove(self, cargo: Selection, what: str) -> None:
        def remove() -> None:
            self._edit(edits.Remove(**dict(cargo)))
            self._context.selection.clear()

        explanation = "No file on disk is touched, and you can undo this."
        confirm(self._window, f"Remove {what} from the library?", explanation, "Remove", remove)


def _creation(kind: Kind, name: str, parent_id: int = 0) -> Edit:
    if kind == "bundle":
        return edits.CreateBundle(name=name, parent_bundle_id=parent_id or None)
    return edits.CreateProject(name=name) if kind == "project" else edits.CreateCategory(name=name)
