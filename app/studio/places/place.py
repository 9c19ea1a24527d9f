"""What the forms of reading and writing share: the choice of a file or a database's table."""

from typing import ClassVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QRadioButton, QWidget

from app.studio.forms.editor import ComboBox
from app.studio.forms.host import Host, StepPanel
from app.studio.forms.models import explained
from app.studio.places.connection import ConnectionDialog
from app.studio.session import Request
from app.studio.widgets import button, column, frame, label, row
from plans.preview.places import database_tables
from transforms.formats.address import Address


class PlacePanel(StepPanel):
    above = True
    writing: ClassVar[bool]
    for_files: ClassVar[tuple[str, ...]]  # the settings that go when the user turns to a database
    for_databases: ClassVar[tuple[str, ...]]

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.file, self.database = QRadioButton("File"), QRadioButton("Database")
        self.file.setChecked(True)
        for choice in (self.file, self.database):
            choice.clicked.connect(self._switch)
        self._connection, self._connect = label(wrap=True), button("Connect…", self._ask_connection, "", "database")
        self.table = ComboBox()
        self.table.setAccessibleName("Table")
        self.table.setEditable(True)
        self.table.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.table.textActivated.connect(self._table_chosen)
        if line := self.table.lineEdit():
            line.setPlaceholderText("Choose one, or name a new one" if self.writing else "Choose one")
            line.editingFinished.connect(self._table_chosen)
        self._listed: object = None
        self._entered: object = None  # the address that this user connected to
        self._listing: Request | None = None
        connection = row(self._connection, self._connect)
        connection.setStretchFactor(self._connection, 1)
        self.file_part = column(self.field("path"), spacing=14)
        self.database_part = column(connection, column(label("Table", "heading"), self.table, spacing=4), spacing=14)
        self._parts = {self.file: frame(self.file_part), self.database: frame(self.database_part)}
        self.setLayout(column(row(self.file, self.database, None, spacing=16), *self._parts.values(), spacing=14))

    def field(self, setting: str) -> QWidget:
        return explained(self.host.spec.fields[setting], self.host.editor(setting))

    def refresh(self) -> None:
        settings = self.host.settings
        url = settings.get("url")
        if url or settings.get("path"):
            (self.database if url else self.file).setChecked(True)
        for choice, part in self._parts.items():
            part.setVisible(choice.isChecked())
        address = Address.of(str(url or ""))
        where = (
            address.name + f" on {address.server}" * bool(address.server) + f", as {address.user}" * bool(address.user)
        )
        self._connection.setText(f"{address.title}: {where}" if url else "Not connected yet")
        self._connect.setText("Change…" if url else "Connect…")
        if not self.table.hasFocus():
            self.table.setEditText(str(settings.get("table", "")))
        self._list_tables()

    def _list_tables(self) -> None:
        """Never for an address that someone else chose, until the user trusts it."""
        host = self.host
        url = host.settings.get("url")
        if host.name in host.document.foreign and url != self._entered:
            url = None
        wanted = host.filled_in(str(url or "")), host.settings.get("password_env")
        if wanted != self._listed:
            self._listed = wanted
            if self._listing:
                self._listing.cancel()
            self._offer([])
            if url:
                self._listing = host.session.ask(database_tables, host.name, [], *wanted, done=self._offer, owner=self)

    def _offer(self, names: list[str]) -> None:
        typed = self.table.currentText()
        self.table.clear()
        self.table.addItems(names)
        self.table.setCurrentIndex(self.table.findText(typed))
        self.table.setEditText(typed)

    def _table_chosen(self) -> None:
        name = self.table.currentText().strip() or None
        if name != self.host.settings.get("table"):
            self.host.change({"table": name} | ({"query": None} if name else {}))

    def _switch(self) -> None:
        leaving = self.for_databases if self.file.isChecked() else self.for_files
        if any(setting in self.host.settings for setting in leaving):
            self.host.change(dict.fromkeys(leaving))
        self.refresh()

    def _ask_connection(self) -> None:
        dialog = ConnectionDialog(self, self.host, self.writing)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.accepted.connect(self._reconnected)
        dialog.open()

    def _reconnected(self) -> None:
        self._listed, self._entered = None, self.host.settings.get("url")
        self._list_tables()
