"""A named pipe for its owner alone. By default Windows lets everyone read one, and other machines too."""

import sys

assert sys.platform == "win32"

import _winapi  # noqa: E402
import ctypes  # noqa: E402
from ctypes import wintypes  # noqa: E402
from multiprocessing import connection  # noqa: E402

_OWNER_ONLY = "D:P(A;;GA;;;OW)"
_REJECT_REMOTE_CLIENTS = 0x8
_BUFFER_BYTES = 65536


class _SecurityAttributes(ctypes.Structure):
    _fields_ = (("length", wintypes.DWORD), ("descriptor", wintypes.LPVOID), ("inherit", wintypes.BOOL))


class PrivatePipe(connection.PipeListener):  # type: ignore[name-defined, misc]
    def __init__(self, address: str) -> None:
        descriptor = wintypes.LPVOID()
        convert = ctypes.windll.advapi32.ConvertStringSecurityDescriptorToSecurityDescriptorW
        if not convert(_OWNER_ONLY, 1, ctypes.byref(descriptor), None):
            raise ctypes.WinError()
        self._security = _SecurityAttributes(ctypes.sizeof(_SecurityAttributes), descriptor, False)
        super().__init__(address)

    def _new_handle(self, first: bool = False) -> int:
        access = _winapi.PIPE_ACCESS_DUPLEX | _winapi.FILE_FLAG_OVERLAPPED
        return _winapi.CreateNamedPipe(
            self._address,
            access | (_winapi.FILE_FLAG_FIRST_PIPE_INSTANCE if first else 0),
            _winapi.PIPE_TYPE_MESSAGE | _winapi.PIPE_READMODE_MESSAGE | _REJECT_REMOTE_CLIENTS,
            _winapi.PIPE_UNLIMITED_INSTANCES,
            _BUFFER_BYTES,
            _BUFFER_BYTES,
            _winapi.NMPWAIT_WAIT_FOREVER,
            ctypes.addressof(self._security),
        )
