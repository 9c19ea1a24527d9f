from app.studio.panels.cluster import Balance
from tests.app.studio.forms.parts import add, form, press, settings, start


def test_the_weights_are_shown_frozen_and_thawed(studio, desk):
    start(studio, desk)
    name = add(studio, "cluster")
    learned = studio.rows(name)
    chart = studio.find(Balance, "Weights")
    assert {"Given name", "E-mail"} <= set(chart.lines)

    chart.picked.emit(list(chart.lines).index("Given name"))
    studio.settle()
    assert "Nickname" in studio.find(Balance, "Weights of Given name").lines

    press(studio, "Freeze into the plan")
    assert settings(studio)["columns"]["Name"] == "name"
    assert ("Frozen weights" in studio.texts(form(studio)), studio.rows(name)) == (True, learned)

    press(studio, "Learn afresh")
    assert "weights" not in settings(studio)
