"""The dialog that connects to a database. The plan gets the address, and the keyring gets the password."""

from pathlib import Path

from PySide6.QtWidgets import QDialog, QFileDialog, QFormLayout, QLineEdit, QWidget

from app.studio.forms.editor import ComboBox
from app.studio.forms.host import Host
from app.studio.session import Request
from app.studio.widgets import Notice, button, column, label, named, row, tool_button
from plans.paths import setting_for
from plans.preview.places import database_tables
from transforms.formats.address import KINDS, Address
from transforms.formats.secrets import holds_password

_FIELDS = {
    "File": "",
    "Server": "server or server:port, or paste a whole address",
    "Database": "",
    "User": "",
    "Password": "Goes into this computer's keyring",
    "Password variable": "Or an environment variable that holds it",
    "Options": "Such as sslmode=require",
}


class ConnectionDialog(QDialog):
    def __init__(self, parent: QWidget, host: Host, writing: bool) -> None:
        super().__init__(parent)
        self.setWindowTitle("Onefold")
        self.setMinimumWidth(500)
        self._host, self._writing = host, writing
        self._trying: Request | None = None
        self.kind = ComboBox()
        self.kind.setAccessibleName("Kind")
        for kind, title in KINDS.items():
            self.kind.addItem(title, kind)
        self.fields = {name: named(QLineEdit(placeholderText=hint), name) for name, hint in _FIELDS.items()}
        self.fields["Password"].setEchoMode(QLineEdit.EchoMode.Password)
        self.fields["Password variable"].setText(host.settings.get("password_env", ""))
        self.fields["Server"].editingFinished.connect(self._take_apart)
        self._file = row(self.fields["File"], tool_button("open", "Browse…", self._browse), spacing=4)
        self._form = QFormLayout()
        self._form.addRow("Kind", self.kind)
        self._form.addRow("File", self._file)
        for name in list(_FIELDS)[1:]:
            self._form.addRow(name, self.fields[name])
        self.notice, self._connect = Notice(), button("Connect", self._try, "primary")
        heading = column(
            label("Connect to a database", "title"), label("The plan never holds the password.", "muted"), spacing=4
        )
        buttons = row(None, button("Cancel", self.reject), self._connect)
        self.setLayout(column(heading, self._form, self.notice, None, buttons, margin=20, spacing=12))
        self._connect.setDefault(True)
        self.kind.currentIndexChanged.connect(self._arrange)
        self._show(Address.of(host.settings["url"]) if host.settings.get("url") else Address())

    def done(self, result: int) -> None:
        if self._trying:
            self._trying.cancel()
        self.fields["Password"].clear()
        super().done(result)

    @property
    def _is_file(self) -> bool:
        return str(self.kind.currentData()).startswith("sqlite")

    def _show(self, address: Address) -> None:
        if self.kind.findData(address.kind) < 0:  # with a driver of the user's choice
            self.kind.addItem(address.kind, address.kind)
        self.kind.setCurrentIndex(self.kind.findData(address.kind))
        texts = {"File" if self._is_file else "Database": address.name, "Server": address.server, "User": address.user}
        for name, text in (*texts.items(), ("Options", address.options)):
            self.fields[name].setText(text)
        self._arrange()

    def _arrange(self) -> None:
        self._form.setRowVisible(self._file, self._is_file)
        for name in list(_FIELDS)[1:]:
            self._form.setRowVisible(self.fields[name], not self._is_file)

    def _take_apart(self) -> None:
        if "://" in (pasted := self.fields["Server"].text()):
            self._show(Address.of(pasted))

    def _browse(self) -> None:
        folder, kinds = self._host.document.folder, "SQLite databases (*.db *.sqlite *.sqlite3);;All files (*)"
        if self._writing:
            keeps = QFileDialog.Option.DontConfirmOverwrite
            chosen, _ = QFileDialog.getSaveFileName(self, "Database", str(folder), kinds, options=keeps)
        else:
            chosen, _ = QFileDialog.getOpenFileName(self, "Database", str(folder), kinds)
        if chosen:
            self.fields["File"].setText(setting_for(Path(chosen), folder))

    def _try(self) -> None:
        self._take_apart()
        typed, kind = {name: field.text().strip() for name, field in self.fields.items()}, self.kind.currentData()
        if self._is_file:
            url, variable, password = str(Address(kind, name=typed["File"])), None, None
        else:
            url = str(Address(kind, typed["User"], typed["Server"], typed["Database"], typed["Options"]))
            password = self.fields["Password"].text() or None
            variable = None if password else typed["Password variable"] or None
        if holds_password(url):
            return self.notice.say('Enter the password under "Password" alone.', "bad")
        if self._is_file and self._writing and typed["File"]:  # the run creates it
            return self._connected(url, None)
        self.notice.say("Connecting…")
        self._connect.setEnabled(False)
        self._trying = self._host.session.ask(
            database_tables,
            self._host.name,
            [],
            self._host.filled_in(url),
            variable,
            password,
            done=lambda names: self._connected(url, variable),
            failed=self._failed,
            owner=self,
        )
        return None

    def _connected(self, url: str, variable: str | None) -> None:
        self._host.change({"url": url, "password_env": variable, "path": None})
        self._host.session.refresh()  # the password alone may be new
        self.accept()

    def _failed(self, problem: str) -> None:
        self._connect.setEnabled(True)
        self.notice.say(problem.partition(" Enter the password in")[0], "bad")
