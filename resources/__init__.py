"""Files that ship with Onefold: word lists, icons and example plans."""

from pathlib import Path

FOLDER = Path(__file__).parent
WORDS = FOLDER / "words"
ICONS = FOLDER / "icons"
EXAMPLES = FOLDER / "examples"
