"""The Tools menu. Each entry opens a window of its own, whose module is imported when it is first wanted."""

from typing import NamedTuple


class Tool(NamedTuple):
    title: str
    opener: str  # "module:function", called with (parent, document, session); it may return a window to show
    icon: str = ""
    about: str = ""
    toolbar: bool = False
    needs_step: bool = False  # whether it is about the selected step


TOOLS: list[Tool] = [
    # One line for each.
    Tool("Knowledge base", "app.studio.knowledge.window:open_knowledge", "book", "Try values and edit word lists"),
]
