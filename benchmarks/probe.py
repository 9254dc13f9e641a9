"""Runs the app as `roc-app` does, and measures it from within. window.py starts it."""

import os
import sys


def launch(arguments: list[str]) -> None:
    """Ends the process as soon as the start screen, or both curves, have been painted."""
    from roc_app.cli import spare_garbage_collections

    spare_garbage_collections()
    from roc_app.cli.parser import parse
    from roc_app.gui.app import start

    app, window = start(*parse(None, arguments))

    def finish() -> None:
        window.repaint()
        app.processEvents()
        os._exit(0)

    if arguments:
        from PySide6.QtCore import QTimer

        window.state.opened.connect(lambda: QTimer.singleShot(0, finish))
        app.exec()
    finish()


if __name__ == "__main__":
    mode, *words = sys.argv[1:]
    if mode == "launch":
        launch(words)
    elif mode == "pages":
        from benchmarks.pages import visit

        visit(words)
    else:
        from benchmarks import dragging, using

        {"use": using.use, "features": using.features, "drag": dragging.drag}[mode](words)
