"""Builds the Windows installer on Linux, and tries it under Wine. `run.py windows` runs it."""
