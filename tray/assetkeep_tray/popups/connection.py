"""The address and the token, for a client that Assetkeep cannot set up by itself."""

from PySide6.QtWidgets import QApplication, QGridLayout, QLineEdit, QPushButton, QWidget

from assetkeep_tray.style import button, label


class ConnectionCard(QWidget):
    def __init__(self, url: str, token: str) -> None:
        super().__init__()
        grid = QGridLayout(self)
        grid.setContentsMargins(24, 22, 24, 24)
        grid.setSpacing(10)
        advice = (
            "Add a Streamable HTTP server at this address, with this header:\nAuthorization: Bearer TOKEN"
        )
        grid.addWidget(label("Connect another client", "title"), 0, 0, 1, 3)
        grid.addWidget(label(advice, "muted", wrap=True), 1, 0, 1, 3)
        for row, (name, value) in enumerate({"Address": url, "Token": token}.items(), start=2):
            field = QLineEdit(value, readOnly=True)
            field.setCursorPosition(0)
            if value == token:
                field.setEchoMode(QLineEdit.EchoMode.Password)
            grid.addWidget(label(name), row, 0)
            grid.addWidget(field, row, 1)
            grid.addWidget(_copy_button(value), row, 2)
        self.setFixedWidth(480)


def _copy_button(value: str) -> QPushButton:
    made, clipboard = button("Copy"), QApplication.clipboard()
    made.setMinimumWidth(96)
    made.clicked.connect(lambda: clipboard.setText(value))
    clipboard.dataChanged.connect(lambda: made.setText("Copied" if clipboard.text() == value else "Copy"))
    return made
