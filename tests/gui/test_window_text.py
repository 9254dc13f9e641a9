"""Every word and number in the inspector and the tabs of tables."""

import pytest

from tests.gui.screen import open_case, read_window
from tests.outputs.snapshot import assert_snapshot, blocks_as_text


@pytest.mark.parametrize("name", ["risk", "several", "model"])
def test_what_the_window_says(app, tmp_path, name):
    open_case(app, name, tmp_path)
    blocks = read_window(app)
    assert_snapshot(f"{name}/window.txt", blocks_as_text(blocks))
