import json


def test_two_values_are_compared(desk):
    shown = desk.call("qkb", "Odell [b]Varnum Jr", "VARNUM, ODELL [b]", "--definition", "text")
    assert "Odell [b]Varnum Jr" in shown
    assert "They never meet" in shown
    trial = json.loads(desk.call("qkb", "try", "Odell Varnum Jr", "VARNUM, ODELL", "--json"))
    assert (trial["definition"], trial["meets"], trial["parts"]["family"]) == ("name", 80, ["Varnum", "VARNUM"])


def test_words_are_added_listed_used_and_removed(desk):
    desk.call("qkb", "add", "nicknames", "Temitope = Tope, Temi")
    desk.call("qkb", "remove", "nicknames", "temi")
    assert desk.call("qkb", "words", "nicknames", "temitope") == "Tope\tTemitope\tproject\n"
    assert "meet at sensitivity 85" in desk.call("qkb", "Tope Brill", "Temitope Brill")
    assert "Temitope = Tope" in desk.call("qkb", "lists")


def test_mistakes_are_named(desk):
    assert 'Did you mean "nicknames"' in desk.refusal("qkb", "words", "nickname")
    assert "looks like" in desk.refusal("qkb", "add", "nicknames", "Tope")
    assert not (desk.folder / "knowledge").exists()
