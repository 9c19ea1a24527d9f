"""What discovery proposes, to regroup and accept."""

import polars as pl
from PySide6.QtWidgets import QDialog, QWidget

from app.studio.domains.groups import Action, Groups, has_members, is_one_member, leader_of
from app.studio.widgets import button, column, label, row
from transforms.correction.proposals import IN_WORDS, regrouped, summary


class DiscoveryDialog(QDialog):
    def __init__(self, parent: QWidget, proposals: pl.DataFrame) -> None:
        super().__init__(parent)
        self.setWindowTitle("Discovery")
        self._summary = label(role="muted", wrap=True)
        self.groups = Groups(
            [
                Action("Split", "Make each a value of its own", _can_split, self._split),
                Action("Set as synonyms", "They are one thing", lambda chosen: chosen.height > 1, self._join),
                Action("Set as leading", "Its group is written this way", is_one_member, self._lead),
                Action("Leave out", "Add them nowhere", lambda chosen: True, self._leave_out),
            ]
        )
        heading = column(label("Discovered", "title"), self._summary, spacing=4)
        buttons = row(None, button("Cancel", self.reject), button("Accept", self.accept, "primary"))
        self.setLayout(column(heading, self.groups, buttons, margin=20, spacing=14))
        self.resize(780, 580)
        self._show(proposals)

    def _show(self, proposals: pl.DataFrame) -> None:
        self.groups.show_values(proposals, Rows=pl.col("rows"), Proposal=IN_WORDS)
        self._summary.setText(f"Accepting adds {summary(proposals)}.")

    def _regroup(self, leaders: dict[str, str]) -> None:
        self._show(regrouped(self.groups.values, leaders))

    def _split(self, chosen: pl.DataFrame) -> None:
        self._regroup({value: value for value in chosen["value"]})

    def _join(self, chosen: pl.DataFrame) -> None:
        self._regroup(dict.fromkeys(chosen["value"], leader_of(chosen)))

    def _lead(self, chosen: pl.DataFrame) -> None:
        value, former = chosen.select("value", "leading").row(0)
        values = self.groups.values
        if former not in values["value"]:  # a value of the domain, which now becomes a synonym
            values = values.vstack(pl.DataFrame([(former, 0, former)], values.schema, orient="row"))
        self._show(regrouped(values, {value: value, former: value}))

    def _leave_out(self, chosen: pl.DataFrame) -> None:
        """A leader takes its group with it."""
        gone = pl.col("value", "leading").is_in(chosen["value"].implode()).fill_null(False)
        self._show(self.groups.values.filter(~pl.any_horizontal(gone)))


def _can_split(chosen: pl.DataFrame) -> bool:
    return has_members(chosen) or chosen["leading"].has_nulls()
