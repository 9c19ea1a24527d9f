"""The forms are generated, so a new step is tested here without a line of its own."""

import re

import pytest
from PySide6.QtWidgets import QAbstractButton, QCheckBox, QComboBox, QLineEdit, QPlainTextEdit, QSlider

from app.studio.forms.editor import Editor, part_named
from app.studio.forms.spec import Spec
from plans import edits
from plans.model import Wire
from plans.shape import shape
from tests.app.studio.forms.parts import form, in_reading_order, settings, start, state
from transforms.catalog import step_class, step_groups

CONTROLS = (QCheckBox, QComboBox, QLineEdit, QPlainTextEdit, QSlider)
RAW = re.compile(r"Traceback|Something unexpected|[{}]|\((?:path|url|into)\)|\['|\bNone\b(?! chosen|:|$)", re.MULTILINE)


@pytest.mark.parametrize("step_type", step_groups())
def test_every_setting_has_a_plain_title_and_help(step_type):
    for _, field in Spec(step_class(step_type)).settings_within():
        assert field.description, field.title
        assert "_" not in field.title + "".join(field.label(choice) for choice in field.choices)
        assert not field.extra.get("hidden") or part_named("panels", step_type, "Panel"), field.title


def change(studio, control):
    control.setFocus()
    if isinstance(control, QCheckBox):
        studio.key("Space")
    elif isinstance(control, QComboBox):
        studio.key("Down" if control.currentIndex() < control.count() - 1 else "Up")
    elif isinstance(control, QSlider):
        studio.key("Left")
    else:
        studio.type("2")


@pytest.mark.parametrize("step_type", step_groups())
def test_the_form_opens_and_edits_its_step(studio, desk, step_type):
    source = start(studio, desk)
    name = studio.document.add_step(step_type, after=Wire(source))
    for place in range(1, len(shape(studio.plan, name).inputs)):
        studio.document.edit(edits.connect(studio.plan, Wire(source), name, place), "Connect")
    panel, first = form(studio).form, settings(studio)
    assert not RAW.search(studio.texts(form(studio)))
    assert panel.width() <= form(studio).scroller.viewport().width()
    for button in studio.find_all(QAbstractButton, within=panel.generated):
        if button.text() == "More settings" or (button.text().startswith("Add ") and button.isVisible()):
            button.click()
    studio.settle()
    shown = {editor.objectName() for editor in studio.find_all(Editor, within=panel)}
    for key, field in panel.generated.fields.items():
        assert key in shown or "when" in field.extra or len(field.choices) == 1
    edited = settings(studio) != first
    for control in in_reading_order(each for kind in CONTROLS for each in studio.find_all(kind, within=panel)):
        if control in panel.findChildren(type(control)) and control.isVisible() and control.isEnabled():
            assert control.accessibleName() or isinstance(control, QCheckBox) or isinstance(control.parent(), QComboBox)
            change(studio, control)
            edited |= studio.plan.nodes[name].settings != first
    if not edited:
        studio.click("Choose columns", within=panel)
        studio.type("Name\n\n")
        assert settings(studio) != first
    assert "Something unexpected" not in state(studio).problem
    while studio.document.undo_label.startswith("Change"):
        studio.document.undo()
    assert settings(studio) == first
    assert form(studio).form.generated.settings == first
