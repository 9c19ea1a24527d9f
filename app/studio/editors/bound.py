"""One end of a range."""

from app.studio.forms.host import Place
from app.studio.forms.spec import Spec
from app.studio.forms.unions import ScalarEditor


class Custom(ScalarEditor):
    def __init__(self, spec: Spec, place: Place) -> None:
        super().__init__(spec, place)
        self.line.setPlaceholderText("A number, or a date like 2026-12-31")
