"""Chooses a domain: a built-in one, a file, or a new file."""

from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QFileDialog

from app.studio.domains.files import DOMAINS, DomainHost, new_domain
from app.studio.forms.editor import ComboBox, Editor
from app.studio.forms.host import Place
from app.studio.forms.spec import Spec
from app.studio.widgets import row, tool_button
from plans.paths import setting_for
from qkb.domains.built_in import TITLES
from transforms.context import locate

_BROWSE, _NEW = "A domain file…", "A new domain…"


class Custom(Editor):
    def __init__(self, spec: Spec, place: Place) -> None:
        super().__init__(spec, place)
        self.box = ComboBox()
        self.box.setPlaceholderText("Choose…")
        self.box.activated.connect(self._chosen)
        self.control(self.box)
        self._edit = tool_button("edit", "Edit the domain", self._open)
        self.setLayout(row(self.box, self._edit, spacing=2))

    @property
    def _folder(self) -> Path:
        return self.host.folder if isinstance(self.host, DomainHost) else self.host.document.folder

    def present(self, value: Any) -> None:
        own = {str(value): str(value)} if value and str(value) not in TITLES else {}
        none: dict[str | None, str]
        none = {"": "None"} if isinstance(self.host, DomainHost) else {} if self.spec.required else {None: "None"}
        self.box.clear()
        for name, title in {**none, **own, **TITLES, _BROWSE: _BROWSE, _NEW: _NEW}.items():
            self.box.addItem(title, name)
        self.box.setCurrentIndex(self.box.findData(value) if value else -1)
        self._edit.setVisible(bool(own))

    def _chosen(self) -> None:
        choice = name = self.box.currentData()
        if choice in (_BROWSE, _NEW):
            path = self._browse() if choice == _BROWSE else new_domain(self, self._folder, self._column())
            name = setting_for(path, self._folder) if path else self.value
        self.present(name)
        self.commit(name)
        if choice == _NEW and path:
            self._open()

    def _column(self) -> str:
        column = self.place.neighbours().get("column")
        return column if isinstance(column, str) and column else "domain"

    def _browse(self) -> Path | None:
        chosen, _ = QFileDialog.getOpenFileName(self, "Choose a domain", str(self._folder), DOMAINS)
        return Path(chosen) if chosen else None

    def _open(self) -> None:
        from app.studio.domains.window import DomainWindow

        DomainWindow(self, self.host.session, locate(self._folder, self.host.filled_in(str(self.value)))).show()
