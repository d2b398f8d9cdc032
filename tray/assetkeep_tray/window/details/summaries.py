"""The details of several assets, of a bundle and of a project."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from PySide6.QtWidgets import QWidget

from assetkeep_shared.operations.browsing import ProjectContents
from assetkeep_shared.operations.organising import RemoveFromProject
from assetkeep_shared.operations.shapes import Asset, Bundle
from assetkeep_shared.text import byte_size, counted
from assetkeep_tray.window.actions.commands import Commands
from assetkeep_tray.window.details.pieces import chip, notice, section, stack, table
from assetkeep_tray.window.parts.controls import GlyphButton, Line, link, paragraph, push
from assetkeep_tray.window.parts.layouts import STRETCH, Flow, Part, column, panel, row
from assetkeep_tray.window.parts.wording import TYPE_NAMES
from assetkeep_tray.window.state.context import Context
from assetkeep_tray.window.state.view import Place


def several(assets: list[Asset], commands: Commands) -> Iterator[QWidget]:
    size = byte_size(sum(asset.size for asset in assets))
    export = push("Export to…", commands.export.trigger, "primary")
    copy = GlyphButton("link", "Copy the links", commands.copy_link.trigger)
    yield _heading(counted(len(assets), "asset"), size, export, STRETCH, copy)
    types = Counter(asset.file_type for asset in assets)
    yield section("Selected", table({TYPE_NAMES[one]: f"{count:,}" for one, count in types.most_common()}))
    edits = (
        commands.add_tag,
        commands.remove_tag,
        commands.set_category,
        commands.move,
        commands.add_to_project,
    )
    yield section("Organise", stack(link(action.text(), action.trigger) for action in edits))


def bundle(found: Bundle, commands: Commands) -> Iterator[QWidget]:
    place = Place("bundle", found.id, found.name)
    yield _place_heading(place, "In a package" if found.in_package else "Bundle", commands)
    facts = {
        "Files": f"{found.total_asset_count:,}",
        "Directly in it": f"{found.asset_count:,}",
        "Bundles": f"{found.child_bundle_count:,}",
    }
    yield section("Details", table(facts))
    if found.categories:
        drop = partial(commands.organising.take_category_off, found.id)
        yield section("Categories", panel(Flow(chip(name, partial(drop, name)) for name in found.categories)))


def project(found: ProjectContents, context: Context, commands: Commands) -> Iterator[QWidget]:
    place = Place("project", found.project.id, found.project.name)
    yield _place_heading(place, "Project", commands)
    if found.project.description:
        yield paragraph(found.project.description)
    if found.unlicensed:
        show = link("Show them", lambda: context.results.show(context.results.view.filtered(license="none")))
        yield notice(f"No licence is known for {counted(found.unlicensed, 'asset')}.", show)
    if found.licenses:
        copy = link(
            "Copy the credits", partial(commands.files.copy, found.credits, "the credits, as Markdown")
        )
        yield section("Licences", table({name: f"{count:,}" for name, count in found.licenses.items()}), copy)
    if found.bundles:
        removals = {
            one.id: RemoveFromProject(project_id=place.id, bundle_ids=[one.id]) for one in found.bundles
        }
        chips = [chip(one.name, partial(context.session.edit, removals[one.id])) for one in found.bundles]
        yield section("Bundles", panel(Flow(chips)))


def _place_heading(place: Place, kind: str, commands: Commands) -> QWidget:
    export = push("Export to…", partial(commands.export_place, place), "primary")
    copy = GlyphButton("link", "Copy the link", partial(commands.files.copy, str(place.link), "the link"))
    return _heading(place.name, kind, export, STRETCH, copy)


def _heading(title: str, under: str, *buttons: Part) -> QWidget:
    return panel(column(paragraph(title, "title"), Line(under, "muted"), 10, row(*buttons), gap=2))
