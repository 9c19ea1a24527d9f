"""The reader's form: a file with its first rows and what was detected, or a database's table or query."""

from app.studio.forms.host import Host
from app.studio.places.detected import PINNABLE, Detected
from app.studio.places.place import PlacePanel
from app.studio.places.readings import Readings
from app.studio.widgets import button, row


class Panel(PlacePanel):
    writing = False
    for_files = ("path", *PINNABLE, "bad_rows", "quotes", "file_column", "keep_totals")
    for_databases = ("url", "password_env", "table", "query")
    handles = ("path", *PINNABLE, *for_databases, "readings")

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.detected, self.readings = Detected(host), Readings(host)
        self.file_part.addWidget(self.detected)
        self._query, self._wants_query = self.field("query"), False
        self._write_query = button("Write a query instead", self._turn_to_query, "link", "edit")
        self.database_part.addLayout(row(self._write_query, None))
        self.database_part.addWidget(self._query)
        if layout := self.layout():
            layout.addWidget(self.readings)

    def refresh(self) -> None:
        super().refresh()
        settings = self.host.settings
        self._wants_query = "query" in settings or (self._wants_query and "table" not in settings)
        self._query.setVisible(self._wants_query)
        self._write_query.setVisible(not self._wants_query)
        self.detected.refresh()
        self.readings.refresh()

    def _turn_to_query(self) -> None:
        self.host.change({"table": None})
        self._wants_query = True
        self.refresh()
