"""The mouse, the keyboard and the picture of the screen that Wine's windows are on."""

import os
import subprocess
import time

from PIL import Image, ImageGrab

from wine.lab import LAB, wait_for

SCREENSHOTS = LAB / "screenshots"


class Screen:
    def __init__(self, display: str) -> None:
        self.display = display

    def _xdotool(self, *words: object) -> str:
        return subprocess.run(
            ["xdotool", *map(str, words)],
            env=os.environ | {"DISPLAY": self.display, "LC_ALL": "C.UTF-8"},
            capture_output=True,
            text=True,
        ).stdout

    def windows(self, title: str) -> list[str]:
        """`title` is a regular expression."""
        return self._xdotool("search", "--onlyvisible", "--name", title).split()

    def turn_to(self, title: str, other_than: str = "") -> str:
        """Waits for the window, and gives its id."""
        window = wait_for(
            f"a window named “{title}”", lambda: set(self.windows(title)) - {other_than}
        ).pop()
        self.settle()
        # No window manager is there to do it.
        self._xdotool("windowfocus", window)
        self.settle()
        return window

    def press(self, *keys: str) -> None:
        self._xdotool("key", *keys)

    def type(self, text: str) -> None:
        self._xdotool("type", "--delay", 40, text)

    def click(self, x: int, y: int) -> None:
        self._xdotool("mousemove", x, y, "sleep", 0.5, "click", 1)

    def picture(self) -> Image.Image:
        return ImageGrab.grab(xdisplay=self.display)

    def settle(self) -> None:
        def is_still() -> bool:
            before = self.picture()
            time.sleep(1)
            return self.picture() == before

        wait_for("the screen to stand still", is_still)

    def keep(self, name: str) -> None:
        SCREENSHOTS.mkdir(exist_ok=True)
        self.picture().save(SCREENSHOTS / f"{name}.png")
