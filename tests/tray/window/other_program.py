"""Stands for an editor and a file manager. It prints what is dropped on it, and drags out its argument."""

import json
import sys

from PySide6.QtCore import QMimeData, Qt, QUrl
from PySide6.QtGui import QDrag
from PySide6.QtWidgets import QApplication, QWidget


class Other(QWidget):
    def dragEnterEvent(self, event):
        event.acceptProposedAction()

    def dropEvent(self, event):
        paths = [url.toLocalFile() for url in event.mimeData().urls()]
        print(json.dumps([event.dropAction().name, paths]), flush=True)

    def mouseMoveEvent(self, event):
        cargo, drag = QMimeData(), QDrag(self)
        cargo.setUrls([QUrl.fromLocalFile(sys.argv[1])])
        drag.setMimeData(cargo)
        print(json.dumps(drag.exec(Qt.DropAction.MoveAction | Qt.DropAction.CopyAction).name), flush=True)


if __name__ == "__main__":
    app = QApplication([])
    other = Other(windowTitle="Other program", acceptDrops=True)
    other.setWindowFlag(Qt.WindowType.WindowStaysOnTopHint)
    other.setGeometry(1480, 500, 110, 200)
    other.show()
    app.exec()
