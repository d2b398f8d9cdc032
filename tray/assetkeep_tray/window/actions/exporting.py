"""“Export to…”: the choices before, and afterwards whatever the user ought to know."""

from typing import Any

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from assetkeep_shared.client import Client
from assetkeep_shared.operations.exporting import Export, ExportReport, GetExportStatus
from assetkeep_shared.text import counted, plain
from assetkeep_tray.window.actions.files import Files
from assetkeep_tray.window.parts.controls import Field, Switch, push
from assetkeep_tray.window.parts.dialogs import Question, ask_folder
from assetkeep_tray.window.parts.layouts import row
from assetkeep_tray.window.parts.rows import card, setting
from assetkeep_tray.window.state.session import Session

LINES_OF_EACH = 200
_CHOICES = {
    "With dependencies": "Textures and materials come too, with references mended.",
    "Every format": "For an asset that comes in several.",
    "Rename on a clash": "Otherwise it is left out. Nothing is ever overwritten.",
}


class Exporting:
    def __init__(self, window: QWidget, session: Session, files: Files) -> None:
        self._window, self._session, self._files = window, session, files
        self._lane = session.lane()

    def ask(self, what: str, **chosen: Any) -> None:
        """`chosen` names the assets, bundles or project, as `Export` does."""
        folder = Field("A folder in your game", longest=4096)
        folder.setText(str(self._session.preferences.value("export_folder", "")))
        browse = push("Choose…", lambda: ask_folder(folder, "Export to", folder.setText, folder.text()))
        switches = {name: Switch(name) for name in _CHOICES}
        needs, formats, rename = switches.values()
        needs.setChecked(True)
        choices = card(*(setting(name, about, switches[name]) for name, about in _CHOICES.items()))
        parts = row(folder, browse), choices
        question = Question(self._window, f"Export {what}", "Export", *parts)
        question.require(folder)

        def export() -> None:
            self._session.preferences.setValue("export_folder", folder.text())
            request = Export(
                dest_dir=folder.text().strip(),
                with_dependencies=needs.isChecked(),
                all_variants=formats.isChecked(),
                on_conflict="rename" if rename.isChecked() else "skip",
                **chosen,
            )
            self._lane.run(lambda client: _to_the_end(client, request), self._report)

        question.ask(export)

    def _report(self, report: ExportReport) -> None:
        """An export with nothing to remark on has its toast, and no more."""
        if remarks := _remarks(report):
            text = QPlainTextEdit(remarks, readOnly=True, tabChangesFocus=True)
            text.setMinimumSize(560, 220)
            title = f"Exported {counted(report.counts.get('written', 0), 'file')}"
            question = Question(self._window, title, "Show the folder", text, refusal="Close")
            question.ask(lambda: self._files.show(report.dest))


def _to_the_end(client: Client, request: Export) -> ExportReport:
    report = client.call(request)
    while report.state == "running" and report.export_id:
        report = client.call(GetExportStatus(export_id=report.export_id, wait_seconds=45))
    return report


def _remarks(report: ExportReport) -> str:
    sections = {
        "Could not be copied": [f"{one.path}: {one.reason}" for one in report.failed],
        "Left out, as a different file has the name": [
            one.path for one in report.skipped if one.reason == "name_taken"
        ],
        "Needed, but not in the library": report.missing,
        "Scripts that came along": report.scripts,
        "Credit that the licences ask for": report.attribution,
        "Warnings": report.warnings,
    }
    return "\n\n".join(_section(title, lines) for title, lines in sections.items() if lines)


def _section(title: str, lines: list[str]) -> str:
    rest = [f"and {len(lines) - LINES_OF_EACH:,} more"] if len(lines) > LINES_OF_EACH else []
    return "\n".join([f"{title}:", *(f"• {plain(line)}" for line in [*lines[:LINES_OF_EACH], *rest])])
