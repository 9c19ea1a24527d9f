"""The base of everything that edits a setting, and the choice of one for each kind of setting."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any, cast

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QComboBox, QWidget

from app.studio.forms.host import Place
from app.studio.forms.spec import Spec
from transforms.settings import File, Slider, Source

_INTERRUPTIONS = (
    Qt.FocusReason.ActiveWindowFocusReason,
    Qt.FocusReason.PopupFocusReason,
    Qt.FocusReason.MenuBarFocusReason,
)


class Editor(QWidget):
    edited = Signal(object)  # a key, if it should be undone together with the edits just before it

    def __init__(self, spec: Spec, place: Place) -> None:
        super().__init__()
        self.spec, self.place, self.host = spec, place, place.host
        self.value: Any = None

    @property
    def is_tall(self) -> bool:
        """Whether it takes more than a line."""
        spec = self.spec
        return not spec.is_simple or bool(spec.mark(Source) or spec.mark(Slider) or spec.extra.get("lines"))

    def load(self, value: Any) -> None:
        """Shows a value that came from the plan."""
        self.value = value
        self.present(self.spec.default if value is None else self.spec.spelled_out(value))

    def present(self, value: Any) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        """The step's columns, its state or its other settings may have changed."""

    def commit(self, value: Any, gradual: bool = False) -> None:
        """`gradual` is for typing and dragging."""
        self.value = value
        self.edited.emit(id(self) if gradual else None)

    def control(self, widget: QWidget) -> None:
        """Names the widget that takes the focus."""
        widget.setAccessibleName(self.spec.title)
        widget.setAccessibleDescription(self.spec.description)
        widget.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        widget.installEventFilter(self)
        self.setFocusProxy(widget)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Wheel and not watched.inherits("QAbstractScrollArea"):
            event.ignore()  # the wheel scrolls the form, and never changes what it passes over
            return True
        # A look at another window, or at a menu, does not mean that the typing is over.
        if isinstance(event, QFocusEvent) and event.lostFocus() and event.reason() not in _INTERRUPTIONS:
            self.host.session.hold(None)
        return False


class ComboBox(QComboBox):
    """Fits a narrow panel, however long its entries are. Its list shows them whole."""

    def __init__(self) -> None:
        super().__init__(minimumContentsLength=4, maxVisibleItems=20)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 24, 480))
        super().showPopup()


def part_named(folder: str, name: str, member: str) -> Any:
    """A class from one of the studio's folders whose modules are found by name; None if there is no such module."""
    module = f"app.studio.{folder}.{name}"
    return getattr(import_module(module), member) if name and find_spec(module) else None


def editor_for(spec: Spec, place: Place) -> Editor:
    from app.studio.forms import code, columns, lists, models, sensitivity, simple, unions

    source = spec.mark(Source)
    if own := part_named("editors", spec.extra.get("editor") or (source.language if source else ""), "Custom"):
        return cast(Editor, own(spec, place))
    kind: type[Editor]
    for applies, kind in (  # noqa: B007
        (spec.is_union and all(option.is_typed for option in spec.options), unions.ScalarEditor),
        (spec.is_union, unions.UnionEditor),
        (spec.is_model, models.ModelEditor),
        (spec.is_mapping, lists.MappingEditor),
        (spec.is_list and spec.key.column, columns.ColumnsEditor),
        (spec.is_list and spec.key.choices, simple.ChoicesEditor),
        (spec.is_list and spec.key.type is str and not spec.key.mark(File), simple.LinesEditor),
        (spec.is_list, lists.ListEditor),
        (spec.column, columns.ColumnEditor),
        (spec.choices, simple.ChoiceEditor),
        (spec.mark(File), simple.FileEditor),
        (source, code.CodeEditor),
        (spec.mark(Slider), sensitivity.SensitivityEditor),
        (spec.extra.get("slider"), simple.ScaleEditor),
        (spec.type is bool and (spec.default is not None or spec.required), simple.FlagEditor),
        (spec.type is bool, simple.ChoiceEditor),
        (spec.type is float and spec.limit("le", "lt") == 1, simple.ShareEditor),
        (spec.type in (int, float), simple.NumberEditor),
        (spec.extra.get("lines"), simple.LongTextEditor),
        (True, simple.TextEditor),
    ):
        if applies:
            break
    return kind(spec, place)
