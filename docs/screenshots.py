"""Draws the pictures of the README and the docs again, from the real window.

python docs/screenshots.py
"""

import os
import tempfile
from pathlib import Path

from PySide6.QtGui import QFont
from PySide6.QtWidgets import QApplication

from app.studio import theme
from app.studio.review.opening import review
from plans.examples import example
from tests.app.studio.driver import Studio

IMAGES = Path(__file__).with_name("images")


def keep(studio, name, window=None):
    for _ in range(2):  # the grid's summaries are asked for after a pause
        studio.breathe(0.5)
        studio.settle()
    (window or studio.window).grab().save(str(IMAGES / name), quality=0)  # the smallest file


def draw():
    app = QApplication()
    theme.install(app)
    font = app.font()
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)  # coloured fringes suit only one screen
    app.setFont(font)
    studio = Studio()
    studio.window.resize(1120, 760)
    keep(studio, "welcome.png")
    studio.window.resize(1500, 880)
    studio.open(example("contacts").own_copy())
    studio.window.bench.widget(0).setSizes([290, 510])
    studio.select("people")
    keep(studio, "studio.png")
    window = review(studio.window, studio.session, "people")
    window.resize(1240, 580)
    studio.until(lambda: not window.busy)
    keep(studio, "review.png", window)
    window.close()
    theme.choose("dark")
    studio.select("codes")
    keep(studio, "studio-dark.png")
    studio.close()


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ |= {"ONEFOLD_HOME": home, "QT_QPA_PLATFORM": "offscreen"}
        draw()
