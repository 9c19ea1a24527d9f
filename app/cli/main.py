"""The entry point. Commands import what they need when they run, so that `--help` answers at once."""

import gc
import os
import sys

import typer

from app.cli import decisions, dedupe, discover, example, job, launcher, profile, qkb, run, studio
from app.cli.allocator import reuse_memory
from qkb.errors import OnefoldError

FAILED = 1

app = typer.Typer(
    help="Clean and match data. With no command, opens the studio.",
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.callback(invoke_without_command=True)(studio.by_default)
app.command()(studio.studio)
app.command()(run.run)
app.command()(run.check)
app.command()(dedupe.dedupe)
app.command()(decisions.decide)
app.command()(decisions.explain)
app.command()(decisions.decisions)
app.command()(profile.profile)
app.command()(discover.discover)
app.command()(discover.import_values)
app.add_typer(job.app, name="job")
app.add_typer(qkb.app, name="qkb")
app.command()(example.example)
app.command()(launcher.launcher)


def main() -> None:
    reuse_memory()
    gc.set_threshold(10_000)  # loading libraries makes many objects, and no garbage
    try:
        app()
    except OnefoldError as error:
        if os.environ.get("ONEFOLD_DEBUG"):
            raise
        print(error, file=sys.stderr)
        sys.exit(FAILED)
