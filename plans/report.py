"""Runs a plan so that it leaves a run report."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from plans.account import Account
from plans.home import home
from plans.model import Plan
from plans.report_page import report_page
from plans.run import Staged, Watch, stage
from plans.runner import Outcome, Progress, Runner
from plans.staging import commit, staging_folder
from qkb.errors import OnefoldError
from transforms.effects import PutFile, explained

_PAGES_KEPT = 20


def stage_reported(runner: Runner, page: Path, spark: str | None = None) -> Staged:
    """Like `stage`, with the page as one more output."""
    account = Account(runner)
    staged = stage(runner, spark, account.watch)
    staged.effects.append(_staged_page(runner, page, report_page(account, runner.folder.name)))
    return staged


def run_reported(
    plan: Plan,
    path: Path,
    overrides: Mapping[str, str],
    progress: Progress,
    spark: str | None,
    watch: Watch,
    page: Path,
) -> None:
    """Like `run`. A failed run leaves a page too, so that yesterday's is not taken for it."""
    if page.suffix.lower() not in (".html", ".htm"):
        raise OnefoldError(f"A report is a web page. Give it a name that ends in .html, not {page.name}.")
    with staging_folder() as scratch:
        runner = Runner(plan, path.parent, "run", scratch, overrides, progress=progress)
        account, title = Account(runner), plan_title(path)

        def both(name: str, outcome: Outcome) -> None:
            watch(name, outcome)
            account.watch(name, outcome)

        try:
            commit([*stage(runner, spark, both).effects, _staged_page(runner, page, report_page(account, title))])
        except OnefoldError as error:
            with suppress(OnefoldError):
                commit([_staged_page(runner, page, report_page(account, title, "failed", str(error)))])
            raise


def plan_title(path: Path) -> str:
    return path.parent.name if path.name == "plan.toml" else path.stem


def last_page(folder: Path, plan: Plan) -> Path:
    """Where the studio keeps the report of the plan, as it is now. Only the newest few are kept: they quote data."""
    pages = home() / "reports"
    with suppress(OSError):
        for old in sorted(pages.glob("*.html"), key=lambda page: page.stat().st_mtime)[:-_PAGES_KEPT]:
            old.unlink()
    key = ascii([folder, plan.nodes, plan.params])
    return pages / f"{hashlib.sha256(key.encode()).hexdigest()[:16]}.html"


def _staged_page(runner: Runner, page: Path, text: str) -> PutFile:
    staged = runner.scratch / "report.html"
    with explained(staged):
        staged.write_text(text, encoding="utf-8", errors="replace")
    return PutFile(staged=staged, target=page.resolve())
