"""Saves the files that users also edit by hand, keeping their comments and layout."""

from collections.abc import Mapping, MutableMapping
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from qkb.errors import OnefoldError

_LINE = 100


def updated(text: str, content: Mapping[str, Any], section_depth: int = 1) -> str:
    """`text`, changed only where it differs from `content`. Tables down to `section_depth` get [headings]."""
    document = tomlkit.parse(text)
    _update(document, _plain(content), section_depth)
    return tomlkit.dumps(document)


def write_whole(path: Path, text: str) -> None:
    """Leaves the old file or the new one, never a part."""
    target = path.resolve()
    new = target.with_name(f".{target.name}.onefold-new")
    try:
        new.write_text(text, encoding="utf-8", newline="\n")
        if target.exists():
            new.chmod(target.stat().st_mode)
        new.replace(target)
    except OSError as error:
        new.unlink(missing_ok=True)
        raise OnefoldError(f"Cannot save {path}: {error.strerror}.") from error


def _update(table: MutableMapping[str, Any], content: Mapping[str, Any], depth: int) -> None:
    for key in [key for key in table if key not in content]:
        del table[key]
    for key, value in content.items():
        old = table.get(key)
        if isinstance(value, dict) and isinstance(old, dict) and not isinstance(old, InlineTable):
            _update(old, value, depth - 1)
        # By their text, because the order of keys counts, and 1 is not true.
        elif repr(old.unwrap() if hasattr(old, "unwrap") else old) != repr(value):  # type: ignore[union-attr]
            table[key] = _item(value, 0 if isinstance(table, InlineTable) else depth)


def _item(value: Any, depth: int) -> Any:
    if isinstance(value, dict):
        only_sections = depth > 1 and bool(value) and all(isinstance(entry, dict) for entry in value.values())
        table = tomlkit.table(is_super_table=only_sections) if depth > 0 else tomlkit.inline_table()
        table.update({key: _item(entry, depth - 1) for key, entry in value.items()})
        return table
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(_item(entry, -1) for entry in value)
        return array.multiline(depth >= 0 and len(array.as_string()) > _LINE)
    if isinstance(value, str) and "\n" in value and "\r" not in value and depth >= 0 and value[0] != "\n":
        return tomlkit.string(value, multiline=True)
    return value


def _plain(value: Any) -> Any:
    """TOML has no null: such a setting is left out."""
    if isinstance(value, Mapping):
        return {key: _plain(entry) for key, entry in value.items() if entry is not None}
    return [_plain(entry) for entry in value] if isinstance(value, list | tuple) else value
