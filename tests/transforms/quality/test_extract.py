from tests.desk import column, step, values

EVERYTHING = ["name", "organization", "phone", "email", "address", "url", "date"]
FINDS = {
    "Call Tova Brill on (415) 555-2671 or tova@example.org. She lives at 498 Pawnee Road, Springfield, IL 62701.": {
        "name": "Tova Brill",
        "phone": "(415) 555-2671",
        "email": "tova@example.org",
        "address": "498 Pawnee Road, Springfield, IL 62701",
    },
    "Dr. Orla McVarn, of Fennick Joinery Ltd, rang on 3 March 2021; see www.example.org/x.": {
        "name": "Dr. Orla McVarn",
        "organization": "Fennick Joinery Ltd",
        "date": "3 March 2021",
        "url": "www.example.org/x",
    },
    "Bitte Jürgen van der Berg anrufen: +49 30 1234567, Lindenstraße 7a, 10115 Berlin. Danke": {
        "name": "Jürgen van der Berg",
        "phone": "+49 30 1234567",
        "address": "Lindenstraße 7a, 10115 Berlin",
    },
    "john smith moved to 12 south winchester dr apt 4, will call back": {
        "name": "john smith",
        "address": "12 south winchester dr apt 4",
    },
    "Regards,\nAna García\n21B Baker Street\nLondon\nNW1 6XE\n+44 20 7946 0958 12 times": {
        "name": "Ana García",
        "address": "21B Baker Street, London, NW1 6XE",
        "phone": "+44 20 7946 0958",
    },
    "Ship to 88 Larch Ave, Boise, ID 83704; customer ID 415-555-2671": {"address": "88 Larch Ave, Boise, ID 83704"},
    "Ann Brill's box goes to 5 High St, Please hurry": {"name": "Ann Brill", "address": "5 High St"},
    "Order 4155552671: 2 items on the way to New York, and a 500 GB hard drive. 000-000-0000 none@none.com": {},
    "": {},
}


def test_what_is_found_and_what_is_not(desk):
    rows = desk.run(values(*FINDS), step("extract", column="v", kinds=EVERYTHING))
    assert [{kind: row[f"v_{kind}"] for kind in EVERYTHING if row[f"v_{kind}"]} for row in rows] == [*FINDS.values()]


def test_several_finds_are_listed_or_cut_to_the_first_or_given_a_row_each(desk):
    notes = values("415-555-2671 415-555-2672 x12, a@example.org or 415-555-2671", "nothing", "b@example.org")

    def extract(several):
        return desk.run(notes, step("extract", column="v", kinds=["phone", "email"], several=several))

    assert extract("join")[0]["v_phone"] == "415-555-2671; 415-555-2672 x12"
    assert column(extract("first"), "v_phone") == ["415-555-2671", "", ""]
    assert [(row["id"], row["v_kind"], row["v_value"]) for row in extract("rows")] == [
        ("1", "phone", "415-555-2671"),
        ("1", "phone", "415-555-2672 x12"),
        ("1", "email", "a@example.org"),
        ("2", "", ""),
        ("3", "email", "b@example.org"),
    ]
