"""Which steps this user wrote or agreed to, so that nobody else's code runs unasked."""

import hashlib
import json
from collections.abc import Collection, Iterable
from pathlib import Path

from plans.home import home
from plans.model import Plan
from plans.steps import PARAMETER, build
from qkb.errors import OnefoldError
from transforms.catalog import step_class


def foreign(plan: Plan) -> frozenset[str]:
    """The steps that were never saved or agreed to here, just as they are now."""
    known = _known()
    return frozenset(name for name in plan.nodes if _fingerprint(plan, name) not in known)


def remember(plan: Plan, names: Iterable[str]) -> None:
    if new := {_fingerprint(plan, name) for name in names} - _known():
        with _store().open("a", encoding="ascii") as store:
            store.writelines(f"{fingerprint}\n" for fingerprint in new)


def risky(plan: Plan, names: Collection[str]) -> list[str]:
    """Those of `names` that run code or SQL, or open a connection. A broken step runs nothing until it is mended."""

    def needs_trust(name: str) -> bool:
        try:
            return build(plan.nodes[name], plan.params).needs_trust
        except OnefoldError:
            return False

    return [name for name, node in plan.nodes.items() if name in names and not node.bypass and needs_trust(name)]


def described(plan: Plan, name: str) -> str:
    """All of a step's settings, for the user to judge, with their parameters filled in."""
    node = plan.nodes[name]
    lines = [f"── {name} ──"]
    for key, value in node.settings.items():
        text = PARAMETER.sub(lambda used: str(plan.params.get(used[1], used[0])), str(value))
        title = field.title if (field := step_class(node.type).model_fields.get(key)) else key
        lines.append(f"{title}:\n{text.rstrip()}" if "\n" in text else f"{title}: {text}")
    return "\n".join(lines)


def inherited(old: Plan, names: Collection[str], new: Plan) -> frozenset[str]:
    """A foreign step stays foreign when it is changed, renamed or duplicated."""
    settings = [old.nodes[name].settings for name in names]
    return frozenset(
        name
        for name, node in new.nodes.items()
        if name in names or (name not in old.nodes and node.settings in settings)
    )


def _fingerprint(plan: Plan, name: str) -> str:
    node = plan.nodes[name]
    text = json.dumps([node.type, node.settings], sort_keys=True, default=str, ensure_ascii=False)
    used = [str(plan.params.get(parameter)) for parameter in PARAMETER.findall(text)]
    return hashlib.sha256(json.dumps([text, used]).encode()).hexdigest()


def _store() -> Path:
    return home() / "trusted-1.txt"


def _known() -> set[str]:
    return set(_store().read_text(encoding="ascii", errors="ignore").split()) if _store().exists() else set()
