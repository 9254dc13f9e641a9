"""The door for Python programs.

`import roc_app` must stay light, so the modules that load pandas or matplotlib are imported only
inside the methods that need them.
"""
