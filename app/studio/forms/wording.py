"""Messages serve the plan file and the form alike. In the window, the file's names for settings are left out."""

import re
from functools import lru_cache

from app.studio.forms.spec import Spec
from transforms.catalog import step_class, step_groups


@lru_cache(maxsize=1024)
def for_the_window(message: str, step_type: str) -> str:
    """Turns "Choose a file (path)." into "Choose a file.", but leaves any other aside."""
    if " (" not in message or step_type not in step_groups():
        return message
    keys = {key for key, _ in Spec(step_class(step_type)).settings_within()}
    return re.sub(r" \((\w+)\)", lambda aside: "" if aside[1] in keys else aside[0], message)
