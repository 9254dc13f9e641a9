"""Runs the window, and measures it from within. window.py starts it."""

import sys

if __name__ == "__main__":
    mode, *words = sys.argv[1:]
    if mode == "pages":
        from benchmarks.pages import visit

        visit(words)
    else:
        from benchmarks import dragging, using

        {"use": using.use, "features": using.features, "drag": dragging.drag}[mode](words)
