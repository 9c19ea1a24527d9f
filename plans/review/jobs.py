"""What a review window has its own worker do. The worker keeps the sitting between jobs."""

from __future__ import annotations

import gc
from dataclasses import dataclass, field
from functools import lru_cache
from importlib import import_module
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from plans.preview import jobs
from plans.preview.cache import Stored
from plans.preview.child import tell
from plans.preview.survey import Scene
from plans.review.golden import Merging
from plans.runner import blamed_on
from plans.steps import with_columns_found

if TYPE_CHECKING:
    from plans.review.sitting import Sitting


@dataclass(frozen=True)
class Subject:
    """All that a sitting is made from, so that a worker that died can make it again."""

    scene: Scene = field(compare=False)
    step: str
    inputs: list[Stored] = field(compare=False)
    memory: str
    merging: Merging | None = field(compare=False)
    name: str = field(default_factory=lambda: uuid4().hex)


def warm_up() -> None:
    jobs.warm_up()
    import_module("plans.review.sitting")


def call(subject: Subject, method: str, *args: Any) -> Any:
    """A method of `Sitting`."""
    with blamed_on(subject.step):
        return getattr(_sitting(subject), method)(*args)


@lru_cache(maxsize=1)
def _sitting(subject: Subject) -> Sitting:
    from plans.review.sitting import Sitting
    from transforms.duplicates.cluster import Cluster

    tables = [stored.table() for stored in subject.inputs]
    with subject.scene.runner() as runner:
        runner.progress = lambda step, doing, share: tell(doing)
        step = with_columns_found(runner.step(subject.step), [table.columns for table in tables])
        assert isinstance(step, Cluster)
        sitting = Sitting(runner.context(subject.step), tables, step, subject.memory, subject.merging)
    gc.unfreeze()
    gc.collect()
    gc.freeze()  # or now and then a decision would wait for a sweep of all that was loaded
    return sitting
