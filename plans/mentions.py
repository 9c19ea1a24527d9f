"""Finds and changes the columns and files in a node's settings, leaving all else as it was typed."""

import pickle
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import count
from typing import Any

from pydantic import ValidationError

from plans.model import Node
from transforms.catalog import step_class, step_groups
from transforms.settings import Rewrite, Role

_PROBE = "\ue000"


def mentions(node: Node) -> list[tuple[Role, str]]:
    """Unlike `Step.mentions`, this works on unfinished settings, and leaves parameters unfilled."""
    return list(_marked(pickle.dumps((node.type, node.settings))).values())


def rewritten(node: Node, rewrite: Rewrite) -> Node:
    marked = _marked(pickle.dumps((node.type, node.settings)))
    settings = with_texts(node.settings, lambda place, text: rewrite(*marked[place]) if place in marked else text)
    return node if settings == node.settings else replace(node, settings=settings)


def with_texts(settings: Mapping[str, Any], change: Callable[[int, str], str]) -> dict[str, Any]:
    """Passes every text and key through `change`, with its place in reading order."""

    def walk(value: Any, places: Iterator[int]) -> Any:
        if isinstance(value, str):
            return change(next(places), value)
        if isinstance(value, Mapping):
            return {walk(key, places): walk(entry, places) for key, entry in value.items()}
        return [walk(entry, places) for entry in value] if isinstance(value, list | tuple) else value

    return dict(walk(settings, count()))


@lru_cache(maxsize=4096)
def _marked(pickled: bytes) -> dict[int, tuple[Role, str]]:
    """A column may be called "name", as a definition is. So each likely text is altered, to see who reads it."""
    step_type, settings = pickle.loads(pickled)  # pickled only to be a key
    if step_type not in step_groups():
        return {}
    seen, found = _seen(step_type, settings), {}

    def probe(place: int, text: str) -> str:
        if text in seen:
            altered = with_texts(settings, lambda at, other: _PROBE + other if at == place else other)
            if role := _seen(step_type, altered).get(_PROBE + text):
                found[place] = role, text
        return text

    with_texts(settings, probe)
    return found


def _seen(step_type: str, settings: Mapping[str, Any]) -> dict[str, Role]:
    seen: dict[str, Role] = {}

    def note(role: Role, text: str) -> str:
        seen[text] = role
        return text

    with suppress(ValidationError):
        step_class(step_type).model_validate(settings, context=note)
    return seen
