import pytest

from tests.desk import column, step, table, values
from transforms.custom.code import TEMPLATES

AS_TYPED = table(
    "id|zip|amount|day|note", "9100000000000000011|00731|1.50|5 March 2020| ", "2|731|1,200|23/07/2021|NA", "3||1.5||x"
)


def code(source, **settings):
    return step("code", source=source, **settings)


@pytest.mark.parametrize("source", ["pass", "df = df.copy()", TEMPLATES["Whole table"]])
def test_untouched_values_come_back_as_they_were_read(desk, source):
    desk.run(AS_TYPED, code(source))
    assert desk.rows() == desk.rows("in.csv")


def test_the_code_gets_numbers_dates_and_blanks(desk):
    source = "df = pd.DataFrame({'v': [df.amount.sum(), df.day.max().year, df.note.isna().sum(), df.zip[0]]})"
    assert column(desk.run(AS_TYPED, code(source)), "v") == ["1203.0", "2021", "1", "00731"]


def test_only_the_changed_cell_changes(desk):
    out = desk.run(AS_TYPED, code("df.loc[2, 'amount'] = 7\ndf = df.rename(columns={'day': 'when'})[::-1]"))
    assert column(out, "amount") == ["7", "1,200", "1.50"]
    assert column(out, "when") == ["", "23/07/2021", "5 March 2020"]


def test_survivorship_for_each_group(desk):
    rows = table("id|g|firm|paid", "10|z||", "3|b||2", "9|z|Larch|9.50", "4||x|", "5||y|")
    out = desk.run(rows, code("df = df.sort_values('id')\n" + TEMPLATES["Survivorship"], by="g"))
    assert ["|".join(row.values()) for row in out] == ["10|z|Larch|9.50", "3|b||2", "4||x|", "5||y|"]


def test_a_named_index_is_kept(desk):
    out = desk.run(table("g|n", "a|1", "b|2", "a|4"), code("df = df.groupby('g').sum()"))
    assert out == [{"g": "a", "n": "5"}, {"g": "b", "n": "2"}]


def test_parameters_are_bound_and_never_spliced(desk):
    out = desk.run(values("a"), code("df['v'] = params['p'] + '${p}'"), params={"p": "'; 1/0 #"})
    assert column(out, "v") == ["'; 1/0 #${p}"]


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("x = 1\ndf = df['nope']", ["line 2", "nope"]),
        ("def f():\n    return 1 / 0\nf()", ["line 2", "ZeroDivisionError"]),
        ("x = 1\nif x", ["line 2"]),
        ("raise SystemExit(0)", ["line 1"]),
        ("df = df['v']", ["DataFrame", "Series"]),
        ("df = df[['v', 'v']]", ["two columns"]),
    ],
)
def test_a_failure_is_named(desk, source, words):
    message = desk.error(values("a"), code(source))
    assert all(word in message for word in ["s1", *words])


def test_no_rows(desk):
    assert desk.run("id,v\n", code("df = df.tail(1)", by="v")) == []
