"""What the steps that apply one definition to one column share."""

from collections.abc import Sequence
from typing import Any

import polars as pl
from pydantic import Field

from qkb.base import DefinitionName, KnowledgeBase
from transforms.quality._hints import likely_definitions
from transforms.settings import Column
from transforms.step import Step


class ColumnStep(Step):
    column: Column = Field(title="Column", description="The column to read.")
    definition: DefinitionName = Field(title="Kind of value", description="What the column holds.")

    @classmethod
    def starting_settings(cls, samples: Sequence[pl.DataFrame], knowledge: KnowledgeBase) -> dict[str, Any]:
        """The first full name, organization or address, or else any column of a known kind."""
        found = likely_definitions(samples[0], knowledge) if samples else {}
        ranked = sorted(found.items(), key=lambda pair: pair[1] not in ("name", "organization", "address"))
        return {"column": ranked[0][0], "definition": ranked[0][1]} if ranked else {}
