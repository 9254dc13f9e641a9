"""Runs the window, and measures it from within. window.py starts it."""

import sys

if __name__ == "__main__":
    mode, *words = sys.argv[1:]
    if mode in ("pages", "design"):
        from benchmarks import pages

        {"pages": pages.visit, "design": pages.visit_design}[mode](words)
    else:
        from benchmarks import dragging, using

        {"use": using.use, "features": using.features, "drag": dragging.drag}[mode](words)
