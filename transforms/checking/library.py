"""Files of saved rules, which several plans can share."""

import os
from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError

from qkb import stored
from qkb.domains.built_in import BUILT_IN
from qkb.errors import OnefoldError, did_you_mean
from transforms.checking.rule import Demands, Rule
from transforms.context import locate


class Library(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    rules: list[Demands] = []


def saved_rules(path: Path) -> dict[str, Demands]:
    return {rule.name: rule for rule in stored.load(path, Library, "file of rules").rules}


def resolved(rule: Rule, folder: Path) -> Rule:
    """With the demands of the saved rule that it names. What it sets itself wins."""
    if not rule.saved_in:
        return rule
    path = locate(folder, rule.saved_in)
    saved = saved_rules(path)
    if rule.name not in saved:
        raise OnefoldError(f'{rule.saved_in} has no rule "{rule.name}". {did_you_mean(rule.name, saved)}')
    demands = saved[rule.name].model_dump(exclude_defaults=True)
    if "domain" in demands:
        demands["domain"] = domain_from(folder, demands["domain"], path.parent)
    try:
        return Rule.model_validate(demands | rule.model_dump(exclude_unset=True, exclude={"saved_in"}))
    except ValidationError as error:
        raise OnefoldError(stored.first_mistake(error)) from None


def save_rules(rules: Sequence[Rule], folder: Path, path: Path) -> int:
    """Each takes the place of its namesake in the file. `folder` is the plan's. Gives how many had anything to save."""
    saved = (
        {name: old.model_dump(exclude_defaults=True) for name, old in saved_rules(path).items()}
        if path.exists()
        else {}
    )
    count = 0
    for rule in (resolved(rule, folder) for rule in rules):
        if demands := rule.model_dump(include=Demands.model_fields.keys() - {"name"}, exclude_defaults=True):
            saved[rule.label] = demands | (
                {"domain": domain_from(path.parent, rule.domain, folder)} if rule.domain else {}
            )
            count += 1
    stored.save(path, {"rules": [{"name": name, **demands} for name, demands in saved.items()]})
    return count


def domain_from(folder: Path, domain: str, old_folder: Path) -> str:
    """What a file in `folder` calls the domain that one in `old_folder` calls `domain`."""
    path = locate(old_folder, domain)
    if domain in BUILT_IN or path.drive != folder.resolve().drive:
        return domain if domain in BUILT_IN else path.as_posix()
    return Path(os.path.relpath(path, folder.resolve())).as_posix()
