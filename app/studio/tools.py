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
    Tool("Profile", "app.studio.profile.window:open_profile", "chart", "Look at this step's rows", True, True),
    Tool("Review matches", "app.studio.review.opening:open_review", "review", "Check and correct the clusters", True),
    Tool("Domain editor…", "app.studio.domains.window:open_domain", "edit", "The values that a column may hold"),
    Tool("Knowledge base", "app.studio.knowledge.window:open_knowledge", "book", "Try values and edit word lists"),
    Tool("Run report", "app.studio.jobs.report:open_report", icon="file", about="What the last run did to every row"),
    Tool("Schedule this plan…", "app.studio.jobs.window:open_schedule", icon="clock", about="Run it unattended"),
    Tool(
        "Jobs", "app.studio.jobs.window:open_jobs", icon="clock", about="Scheduled plans and their runs", toolbar=True
    ),
]
