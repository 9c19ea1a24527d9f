"""Where Onefold keeps what is not in a plan's folder: jobs, history and the cache."""

import os
from pathlib import Path

import platformdirs

from qkb.errors import OnefoldError


def home() -> Path:
    chosen = os.environ.get("ONEFOLD_HOME")
    folder = Path(chosen).resolve() if chosen else platformdirs.user_data_path("Onefold", appauthor=False)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # it holds copies of users' data
    except OSError as error:
        raise OnefoldError(f"Cannot make {folder}: {error.strerror}. Set ONEFOLD_HOME to another folder.") from error
    return folder
