"""Some of a column's values, picked from the data and put in order."""

from typing import Any

from app.studio.forms.columns import Picker
from app.studio.forms.editor import Editor
from app.studio.forms.host import Place
from app.studio.forms.ordering import OrderedList
from app.studio.forms.spec import Spec
from app.studio.question import Question
from app.studio.widgets import button, column, row
from plans.preview.examples import common_values

_MOST_OFFERED = 100


class Custom(Editor):
    """The column is the one in the setting `source` beside it."""

    def __init__(self, spec: Spec, place: Place) -> None:
        super().__init__(spec, place)
        self.list = OrderedList(spec.title, removable=True)
        self.list.reordered.connect(lambda: self.commit(self.list.names()))
        self.choose = button("Choose values", self._pick, "link", "add")
        self.setFocusProxy(self.choose)
        self.setLayout(column(self.list, row(self.choose, None), spacing=2))
        self._values: list[str] = []
        self._question = Question(self.host.session, self, self._found)

    def present(self, value: Any) -> None:
        self.list.show_names(map(str, value if isinstance(value, list) else []))

    def refresh(self) -> None:
        name, wires = self.place.neighbours().get("source"), self.host.session.inputs(self.host.name)
        if name and wires:
            self._question.ask(common_values, wires, self.host.filled_in(str(name)), _MOST_OFFERED)

    def _found(self, values: list[str] | None) -> None:
        self._values = values or []

    def _pick(self) -> None:
        Picker(self.choose, self._values, self.list.names(), self._set, open_ended=True)

    def _set(self, names: list[str]) -> None:
        self.present(names)
        self.commit(names)
