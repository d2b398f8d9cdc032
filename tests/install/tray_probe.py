"""Runs on Windows: opens the tray's menu as a right click does, and picks the Nth line from the bottom."""

import ctypes
import sys
import time
from ctypes import wintypes

from pystray._util.win32 import WM_NOTIFY, WM_RBUTTONUP

WM_KEYDOWN, RETURN, UP = 0x100, 0x0D, 0x26
MENU_CLASS = "#32768"

user32 = ctypes.windll.user32


def windows_of_class(ending):
    found, name = [], ctypes.create_unicode_buffer(300)

    @ctypes.WINFUNCTYPE(wintypes.BOOL, wintypes.HWND, wintypes.LPARAM)
    def note(window, _):
        if user32.GetClassNameW(window, name, len(name)) and name.value.endswith(ending):
            found.append(window)
        return True

    user32.EnumWindows(note, 0)
    return found


def open_menu():
    for _ in range(30):
        # pystray has two windows, and only one of them listens.
        for window in windows_of_class("SystemTrayIcon"):
            user32.PostMessageW(window, WM_NOTIFY, 0, WM_RBUTTONUP)
        time.sleep(1)
        if shown := list(filter(user32.IsWindowVisible, windows_of_class(MENU_CLASS))):
            return shown[0]
    sys.exit("No menu opened.")


if __name__ == "__main__":
    menu = open_menu()
    for key in [UP] * int(sys.argv[1]) + [RETURN]:
        user32.PostMessageW(menu, WM_KEYDOWN, key, 0)
