"""The tray icon, popups, toasts and the library window."""
