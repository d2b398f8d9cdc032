"""Start at login, and the theme."""

from functools import partial

from PySide6.QtGui import QShowEvent

from assetkeep_shared import __version__, autostart
from assetkeep_shared.errors import AssetkeepError
from assetkeep_tray.style import choose_theme, label
from assetkeep_tray.window.parts.controls import Switch, push, set_role
from assetkeep_tray.window.parts.rows import card, setting
from assetkeep_tray.window.settings.page import Page
from assetkeep_tray.window.state.session import Session


class GeneralPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.at_login = Switch("Start at login", self._start_at_login)
        self.themes = {
            name: push(name.title(), partial(self._choose, name)) for name in ("system", "light", "dark")
        }
        self.lay_out(
            label("General", "title"),
            card(
                setting("Start at login", "The tray starts, and this window stays closed.", self.at_login),
                setting("Theme", "", *self.themes.values()),
            ),
            4,
            label(f"Assetkeep {__version__}", "muted"),
        )
        self._mark_theme()

    def showEvent(self, event: QShowEvent) -> None:
        self._check()

    def _check(self, error: AssetkeepError | None = None) -> None:
        if error:
            self.session.complain(error)
        self.session.errands.run(lambda client: autostart.is_on(client.home), self.at_login.setChecked)

    def _start_at_login(self, wanted: bool) -> None:
        turn = autostart.turn_on if wanted else autostart.turn_off
        self.session.errands.run(lambda client: turn(client.home), failed=self._check)

    def _choose(self, theme: str) -> None:
        self.session.preferences.setValue("theme", theme)
        choose_theme(theme)
        self._mark_theme()

    def _mark_theme(self) -> None:
        for name, button in self.themes.items():
            set_role(
                button, "pill on" if name == self.session.preferences.value("theme", "system") else "pill"
            )
