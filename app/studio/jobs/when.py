"""The form of a schedule, with its next five times."""

import time
from functools import cache
from zoneinfo import available_timezones

from PySide6.QtCore import Qt, QTime
from PySide6.QtWidgets import QComboBox, QCompleter, QFormLayout, QLineEdit, QSpinBox, QTimeEdit, QWidget

from app.studio.widgets import column, frame, label, named, row, styled, tick_box
from plans.jobs.schedule import WEEKDAYS, Rhythm, Schedule, shown
from qkb.errors import OnefoldError

_REPEATS = {"hour": "Hourly", "day": "Daily", "week": "Weekly", "month": "Monthly", "cron": "By a cron expression"}


def form_layout() -> QFormLayout:
    form = QFormLayout(horizontalSpacing=14, verticalSpacing=10)
    form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    return form


class When(QWidget):
    def __init__(self, schedule: Schedule) -> None:
        super().__init__()
        known = Rhythm.of(schedule.cron)
        rhythm = known or Rhythm()
        self._repeat = named(QComboBox(), "Repeat")
        for every, title in _REPEATS.items():
            self._repeat.addItem(title, every)
        self._repeat.setCurrentIndex(self._repeat.findData(rhythm.every if known else "cron"))
        self._weekdays = [tick_box(name[:3], n in rhythm.weekdays) for n, name in enumerate(WEEKDAYS, 1)]
        self._day = named(QComboBox(), "Day of the month")
        self._day.addItems([*(f"Day {day}" for day in range(1, 29)), "The last day"])
        self._day.setCurrentIndex((rhythm.day or 29) - 1)
        self._time = named(QTimeEdit(QTime(rhythm.hour, rhythm.minute)), "Time")
        self._time.setDisplayFormat("HH:mm")
        self._minute = named(QSpinBox(maximum=59, value=rhythm.minute, suffix=" minutes past"), "Minute")
        self._cron = named(QLineEdit(schedule.cron, placeholderText="minute hour day month weekday"), "Cron")
        self._zone = named(QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert), "Time zone")
        self._zone.addItems(_zones())
        self._zone.setCurrentIndex(self._zone.findText(schedule.zone))
        self._zone.setEditText(schedule.zone)
        finder = QCompleter(_zones(), self, filterMode=Qt.MatchFlag.MatchContains)
        finder.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self._zone.setCompleter(finder)
        self._words, self._next = label(role="heading", wrap=True), label(role="muted", wrap=True)

        self._form = form_layout()
        self._shown_for: dict[QWidget, tuple[str, ...]] = {}
        self._form.addRow("Repeat", self._repeat)
        for title, field, repeats in (
            ("On", frame(row(*self._weekdays, None, spacing=12)), ("week",)),
            ("On", self._day, ("month",)),
            ("At", self._time, ("day", "week", "month")),
            ("At", self._minute, ("hour",)),
            ("Expression", self._cron, ("cron",)),
        ):
            self._form.addRow(title, field)
            self._shown_for[field] = repeats
        self._form.addRow("Time zone", self._zone)
        self.setLayout(column(self._form, frame(column(self._words, self._next, margin=12), "card"), spacing=14))
        signals = self._repeat.currentIndexChanged, self._day.currentIndexChanged, self._time.timeChanged
        typed = self._minute.valueChanged, self._cron.textEdited, self._zone.editTextChanged
        for signal in (*signals, *typed, *(day.toggled for day in self._weekdays)):
            signal.connect(self._show)
        self._show()

    def schedule(self) -> Schedule:
        every, at = self._repeat.currentData(), self._time.time()
        rhythm = Rhythm(
            every,
            at.hour(),
            self._minute.value() if every == "hour" else at.minute(),
            tuple(number for number, day in enumerate(self._weekdays, 1) if day.isChecked()),
            self._day.currentIndex() + 1 if self._day.currentIndex() < 28 else None,
        )
        return Schedule(self._cron.text().strip() if every == "cron" else rhythm.cron, self._zone.currentText().strip())

    def _show(self) -> None:
        for field, repeats in self._shown_for.items():
            self._form.setRowVisible(field, self._repeat.currentData() in repeats)
        try:
            schedule = self.schedule()
            schedule.check()
        except OnefoldError as error:
            styled(self._words, "bad").setText(str(error))
            self._next.clear()
            return
        if self._repeat.currentData() != "cron":
            self._cron.setText(schedule.cron)
        styled(self._words, "heading").setText(schedule.in_words())
        self._next.setText("\n".join(map(shown, schedule.upcoming(time.time()))))


@cache
def _zones() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})
