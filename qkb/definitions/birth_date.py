"""Dates of birth: dates that lie in the past."""

import datetime as dt

import polars as pl

from qkb.definition import Hints
from qkb.definitions.date import Date

_OLDEST = 125


class BirthDate(Date):
    title = "Date of birth"
    years_ahead = 0

    def recognise(self, values: pl.Series) -> pl.Series:
        """No value shows by itself that it is a birthday."""
        return super().recognise(values) * 0.9

    def _faults(self, values: pl.Series, hints: Hints) -> dict[str, pl.Series]:
        born, today = self._moments(values, hints).dt.date(), dt.date.today()
        return super()._faults(values, hints) | {
            "Lies in the future": born > today,
            f"Lies more than {_OLDEST} years back": born.dt.year() < today.year - _OLDEST,
        }
