"""The writer's form: only the settings that the chosen file's format, or a database, has."""

from app.studio.forms.host import Host
from app.studio.places.place import PlacePanel
from app.studio.widgets import button, row
from transforms.formats.kinds import format_of

_FORMATS = {"sheets": "excel", "separator": "csv", "encoding": "csv", "line_end": "csv", "exact": "csv"}


class Panel(PlacePanel):
    writing = True
    for_files = ("path", *_FORMATS)
    for_databases = ("url", "password_env", "table", "mode", "keys")
    handles = (*for_files, *for_databases)

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._fields = {setting: self.field(setting) for setting in (*_FORMATS, "mode", "keys")}
        self._unfolded, self._more = False, button("More settings", self._unfold, "link", "chevron-right")
        self.file_part.addLayout(row(self._more, None))
        for setting, field in self._fields.items():
            (self.file_part if setting in _FORMATS else self.database_part).addWidget(field)

    def refresh(self) -> None:
        super().refresh()
        settings = self.host.settings
        chosen = format_of(self.host.filled_in(str(settings["path"]))) if "path" in settings else None
        for setting, needs in _FORMATS.items():
            wanted = chosen == needs and (self._unfolded or needs != "csv")
            self._fields[setting].setVisible(wanted or setting in settings)
        self._more.setVisible(chosen == "csv" and not self._unfolded)
        self._fields["keys"].setVisible(settings.get("mode") == "upsert")

    def _unfold(self) -> None:
        self._unfolded = True
        self.refresh()
