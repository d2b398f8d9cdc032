"""All about one asset. The fields stay while the rest is redrawn, so a change elsewhere loses no typing."""

from collections.abc import Iterator
from functools import partial
from pathlib import PurePath

from PySide6.QtWidgets import QFrame, QWidget

from assetkeep_shared.links import Link
from assetkeep_shared.operations.browsing import AssetDetails
from assetkeep_shared.operations.organising import AddTag, RemoveFromProject, RemoveTag, UpdateAssets
from assetkeep_shared.operations.shapes import Asset, Named
from assetkeep_shared.text import byte_size, plain
from assetkeep_tray.style import breakable, label
from assetkeep_tray.window.actions.commands import SHOW_ON_DISK, Commands
from assetkeep_tray.window.details.pieces import chip, notice, section, stack, table
from assetkeep_tray.window.parts.controls import Field, GlyphButton, Line, Notes, link, paragraph, push
from assetkeep_tray.window.parts.layouts import STRETCH, Flow, column, panel, refill, row
from assetkeep_tray.window.parts.wording import UNREACHABLE, facts_of, spoken
from assetkeep_tray.window.state.context import Context


class AssetPage(QFrame):
    def __init__(self, context: Context, commands: Commands) -> None:
        super().__init__()
        self._context, self._commands, self._edit = context, commands, context.session.edit
        self.asset: Asset | None = None
        self.details: AssetDetails | None = None
        self.name, self._kind = paragraph(role="title"), Line(role="muted")
        self.play = GlyphButton("play", "Play or stop", commands.play.trigger)
        self.new_tag, self.notes = Field("Add a tag"), Notes("Notes, which search finds too")
        self.new_tag.returnPressed.connect(self._add_tag)
        self.notes.setFixedHeight(72)
        self.notes.left.connect(self.save_notes)
        self._above, self._tags, self._below = column(gap=14), Flow(), column(gap=18)
        self._chips = panel(self._tags)
        buttons = row(
            push("Export to…", commands.export.trigger, "primary"),
            STRETCH,
            self.play,
            GlyphButton("similar", "Find similar", commands.find_similar.trigger),
            GlyphButton("bundle", SHOW_ON_DISK, commands.show_on_disk.trigger),
            GlyphButton("link", "Copy the link", commands.copy_link.trigger),
            gap=2,
        )
        self._editable = panel(
            column(
                self._above,
                section("Tags", self._chips, self.new_tag),
                self._below,
                section("Notes", self.notes),
                gap=18,
            )
        )
        self.setLayout(column(column(self.name, self._kind, gap=2), buttons, self._editable, gap=14))
        context.player.changed.connect(self._draw_play)

    def begin(self, asset: Asset) -> None:
        """What a hit already tells. The rest follows in `complete`."""
        self.save_notes()
        self.asset, self.details = asset, None
        self.new_tag.clear()
        self.notes.setPlainText("")
        self._editable.hide()
        self._draw_heading(asset)

    def complete(self, details: AssetDetails) -> None:
        if details == self.details:
            return
        self.details = details
        self._draw_heading(details)
        refill(self._above, self._warnings_and_formats(details))
        untag = [RemoveTag(tag=tag, asset_ids=[details.id]) for tag in details.tags]
        refill(self._tags, [chip(edit.tag, partial(self._edit, edit)) for edit in untag])
        self._chips.setVisible(bool(untag))
        refill(self._below, self._sections(details))
        if not self.notes.document().isModified() and self.notes.toPlainText() != details.notes:
            self.notes.setPlainText(details.notes)
        self._editable.show()

    def save_notes(self) -> None:
        if self.details and self.notes.document().isModified():
            self.notes.document().setModified(False)
            if self.notes.toPlainText() != self.details.notes:
                self._edit(UpdateAssets(asset_ids=[self.details.id], notes=self.notes.toPlainText()))

    def _add_tag(self) -> None:
        if self.asset and self.new_tag.text().strip(" #"):
            self._edit(AddTag(tag=self.new_tag.text().strip(" #"), asset_ids=[self.asset.id]))
            self.new_tag.setText("")

    def _draw_heading(self, asset: Asset) -> None:
        self.name.setText(breakable(plain(asset.name, 260)))
        self._kind.setText(f"{spoken(asset.file_type)} · {byte_size(asset.size)}")
        self.play.setVisible(asset.file_type == "audio")

    def _draw_play(self) -> None:
        self.play.glyph = "stop" if self._context.player.playing else "play"
        self.play.update()

    def _warnings_and_formats(self, details: AssetDetails) -> Iterator[QWidget]:
        if details.availability:
            relink = partial(self._commands.files.relink_folder_of, details)
            yield notice(UNREACHABLE[details.availability], link("Relink its folder…", relink))
        elif details.problem:
            yield notice(details.problem)
        if details.variants:
            formats = sorted(
                [(details.extension, details.id), *((one.extension, one.id) for one in details.variants)]
            )
            choose = self._context.navigation.choose_variant
            pills = [
                push(extension.upper(), partial(choose, one), "pill on" if one == details.id else "pill")
                for extension, one in formats
            ]
            yield section("Formats", panel(Flow(pills)))

    def _sections(self, details: AssetDetails) -> Iterator[QWidget]:
        commands, bundle = self._commands, details.bundle
        facts: dict[str, str | QWidget | None] = {
            "Kind": details.asset_class and spoken(details.asset_class),
            **facts_of(details.metadata),
            "Engine": None if details.ecosystem == "generic" else spoken(details.ecosystem),
            "Licence": link(details.license or "Not known", commands.set_licence.trigger),
            "Stated in": details.license_source and PurePath(details.license_source).name,
            "Category": link(
                details.category.name if details.category else "None", commands.set_category.trigger
            ),
            "Bundle": link(bundle.name, partial(self._context.navigation.follow, bundle.link))
            if bundle
            else None,
        }
        yield section("Details", table(facts))
        if details.dependencies or details.missing_dependencies:
            missing = [paragraph(f"{name} is missing", "warning") for name in details.missing_dependencies]
            yield section("Needs", stack([*missing, *self._links(details, "dependencies")]))
        if details.used_by:
            yield section("Used by", stack(self._links(details, "used_by")))
        if details.projects:
            yield section("Projects", panel(Flow(self._project(details, one) for one in details.projects)))
        yield section("Place on disk", paragraph(details.path, "muted"))

    def _links(self, details: AssetDetails, relation: str) -> Iterator[QWidget]:
        others: list[Named] = getattr(details, relation)
        for other in others:
            yield link(other.name, partial(self._context.navigation.follow, str(Link("asset", other.id))))
        if more := details.totals.get(relation, len(others)) - len(others):
            yield label(f"and {more:,} more", "muted")

    def _project(self, details: AssetDetails, project: Named) -> QWidget:
        return chip(
            project.name,
            partial(self._edit, RemoveFromProject(project_id=project.id, asset_ids=[details.id])),
        )
