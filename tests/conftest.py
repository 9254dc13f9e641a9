import os

import matplotlib
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if os.name == "nt":
    # There, Qt's offscreen platform knows none of the system's fonts. These hold DejaVu Sans.
    os.environ.setdefault("QT_QPA_FONTDIR", f"{matplotlib.get_data_path()}/fonts/ttf")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
