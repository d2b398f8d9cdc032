"""Playing the selected sound."""

import threading
from collections.abc import Generator
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from assetkeep_shared.client import Client
from assetkeep_shared.errors import AssetkeepError
from assetkeep_shared.operations.exporting import GetLocalFiles
from assetkeep_shared.operations.shapes import Asset
from assetkeep_tray.window.state.selection import Selection
from assetkeep_tray.window.state.session import Session

if TYPE_CHECKING:
    from soundfile import SoundFile

BUFFER_MILLISECONDS = 60
LATEST_END_SECONDS = 5
"""A device that is unplugged stops asking for samples, and says nothing."""
TAIL_SECONDS = 0.3
"""Silence after the sound, so that closing the device does not cut off what it still holds."""


class Player(QObject):
    """While one sound plays, selecting another plays that, which is how a folder of them is auditioned."""

    changed = Signal()
    advanced = Signal(float)

    def __init__(self, session: Session, selection: Selection) -> None:
        super().__init__(session)
        self.playing: int | None = None
        self._session, self._selection = session, selection
        self._lane = session.lane(latest_only=True)
        self._stop = threading.Event()
        selection.changed.connect(self._follow_selection)

    def toggle(self) -> None:
        self._play(None if self.playing else self._selection.only)

    def stop(self) -> None:
        self._play(None)

    def _follow_selection(self) -> None:
        if self.playing and self._selection.ids != [self.playing]:
            self._play(self._selection.only)

    def _play(self, asset: Asset | None) -> None:
        self._stop.set()
        self.playing = None
        if asset and asset.file_type == "audio":
            self.playing = asset.id
            stop = self._stop = threading.Event()

            def ended(error: AssetkeepError | None) -> None:
                if stop is self._stop:
                    self.stop()
                if error:
                    self._session.complain(error)

            self._lane.run(lambda client: self._sound(client, asset, stop), ended, ended)
        self.changed.emit()

    def _sound(self, client: Client, asset: Asset, stop: threading.Event) -> None:
        import miniaudio
        import soundfile

        path = client.call(GetLocalFiles(asset_ids=[asset.id])).paths[0]
        try:
            with (
                soundfile.SoundFile(path) as sound,
                miniaudio.PlaybackDevice(
                    miniaudio.SampleFormat.FLOAT32, sound.channels, sound.samplerate, BUFFER_MILLISECONDS
                ) as device,
            ):
                samples = self._samples(sound, stop)
                next(samples)
                device.start(samples)
                stop.wait(sound.frames / sound.samplerate + LATEST_END_SECONDS)
        except soundfile.SoundFileError:
            raise AssetkeepError(f"{asset.name} cannot be played here; drag it to a player.") from None
        except miniaudio.MiniaudioError:
            raise AssetkeepError("There is no sound device to play on.") from None

    def _samples(self, sound: "SoundFile", ended: threading.Event) -> Generator[bytes, int, None]:
        frames = yield b""
        while samples := bytes(sound.buffer_read(frames, "float32")):
            self.advanced.emit(sound.tell() / sound.frames)
            frames = yield samples
        silent = 0
        while silent < TAIL_SECONDS * sound.samplerate:
            silent += yield b""
        ended.set()
