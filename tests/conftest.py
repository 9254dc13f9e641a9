import os
import shutil
from pathlib import Path

from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    """On Windows, Qt's offscreen platform has no fonts. It gets the one that it uses on Linux."""
    if os.name == "nt" and "QT_QPA_FONTDIR" not in os.environ:
        import matplotlib

        folder = config.cache.mkdir("fonts")
        for style in ("", "-Bold", "-Oblique"):
            shutil.copy(
                Path(matplotlib.get_data_path(), f"fonts/ttf/DejaVuSans{style}.ttf"), folder
            )
        os.environ["QT_QPA_FONTDIR"] = str(folder)
