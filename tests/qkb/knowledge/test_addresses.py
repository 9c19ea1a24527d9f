import polars as pl
import pytest

from qkb.base import KnowledgeBase
from qkb.definition import Hints

ADDRESS = KnowledgeBase()["address"]

# Each part as typed, between bars: number, street, unit, post box, town, region, postcode.
PARTS = {
    "12 South Winchester Drive Apt 4, Springfield, IL 62701": "12|South Winchester Drive|Apt 4||Springfield|IL|62701",
    "77 Lake Shore Dr Lake Forest IL": "77|Lake Shore Dr|||Lake Forest|IL|",
    "9 LARCH CT WEST FARGO ND 58078": "9|LARCH CT|||WEST FARGO|ND|58078",
    "9 Larch Blvd W Palm Beach FL 33401": "9|Larch Blvd|||W Palm Beach|FL|33401",
    "41 Delmar St Louis MO 63129": "41|Delmar|||St Louis|MO|63129",
    "300 N St Charles": "300|N St Charles|||||",
    "30 W 26th St 9th Fl": "30|W 26th St|9th Fl||||",
    "N12 W3456 Larch Ct, Jackson, WI 53037": "N12 W3456|Larch Ct|||Jackson|WI|53037",
    "500 County Road 12 Rural Hall NC 27045": "500|County Road 12|||Rural Hall|NC|27045",
    "88 Highway 71 Business Lowell AR 72745": "88|Highway 71 Business|||Lowell|AR|72745",
    "One Harbor Plaza, 55 Larch St, Boston MA": "55|Larch St|||Boston|MA|",
    "1450 East 2100 South": "1450|East 2100 South|||||",
    "P.O. Box 9 Austin TX 78701-0009": "|||P.O. Box 9|Austin|TX|78701-0009",
    "4 King St W Toronto ON M5H 1J9": "4|King St W|||Toronto|ON|M5H 1J9",
    "310 5e Rue, Shawinigan": "310|5e Rue|||Shawinigan||",
    "Flat 2, 31 Larch Road, London SW1A 1AA": "31|Larch Road|Flat 2||London||SW1A 1AA",
    "flat 3 14 high street bath ba1 5aj": "14|high street|flat 3||bath||ba1 5aj",
    "Level 3, 123 Collins St Melbourne VIC 3000": "123|Collins St|Level 3||Melbourne|VIC|3000",
    "Hauptstr.5 b, 80331 München": "5 b|Hauptstr.|||München||80331",
    "Straße des 17. Juni 135 10623 Berlin": "135|Straße des 17. Juni|||Berlin||10623",
    "2e Lindelaan 4, 2909 PH Capelle aan den IJssel": "4|2e Lindelaan|||Capelle aan den IJssel||2909 PH",
    "3 bis av. du 8 Mai 1945 13008 Marseille": "3 bis|av. du 8 Mai 1945|||Marseille||13008",
    "Storgatan 12, 114 55 Stockholm": "12|Storgatan|||Stockholm||114 55",
    "Shop 3/45-47 Wattle Pde St Kilda VIC 3182": "45-47|Wattle Pde|Shop 3||St Kilda|VIC|3182",
    "PSC 802 Box 74 APO AE 09499": "|||PSC 802 Box 74|APO|AE|09499",
    "100 Larch St Rear Salem MA 01970": "100|Larch St|Rear||Salem|MA|01970",
    "Im Winkel 4 2. OG links 60311 Frankfurt am Main": "4|Im Winkel|2. OG links||Frankfurt am Main||60311",
    "45 r Monge 3ème étage 75005 Paris": "45|r Monge|3ème étage||Paris||75005",
    "Lieu-dit Kervran 29250 St Pol de Léon": "|Lieu-dit Kervran|||St Pol de Léon||29250",
    "Rose Cottage, Church Lane Fakenham NR21 0HZ": "|Church Lane|||Fakenham||NR21 0HZ",
    "Lyon": "||||Lyon||",
}


def test_parts():
    found = ADDRESS.parse(pl.Series(list(PARTS)), Hints()).drop("recipient", "building", "country")
    assert dict(zip(PARTS, ("|".join(part or "" for part in row) for row in found.rows()), strict=True)) == PARTS


def test_each_country_is_written_its_own_way_and_others_are_not_damaged():
    expected = {
        "498 pawnee road, springfield, illinois 62701": "498 Pawnee Rd, Springfield, IL 62701",
        "18 ST ORRIN STREET": "18 St Orrin St",
        "7 West Street": "7 West St",
        "31 larch rd london sw1a1aa": "31 Larch Road, London SW1A 1AA",
        "22 the esplanade": "22 The Esplanade",
        "LINDENSTR. 7A, 10115 BERLIN, DEUTSCHLAND": "Lindenstraße 7a, 10115 Berlin, DE",
        "12 bd de la paix 75002 paris": "12 Boulevard de la Paix, 75002 Paris",
        "1455 rue sherbrooke ouest": "1455 Rue Sherbrooke Ouest",
        "c/o weber, 2e lindelaan 4": "c/o Weber, 2e Lindelaan 4",
        "140 Wattle Terrace Perth WA 6000": "140 Wattle Tce, Perth, WA 6000",
        "Av. Paulista 1578": "Av. Paulista 1578",
        "ул. Тверская, д. 7, Москва": "ул. Тверская, д. 7, Москва",
        "ask at reception": None,
    }
    assert ADDRESS.standardize(pl.Series(list(expected)), Hints()).to_list() == list(expected.values())


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("12 South Winchester Drive, Apartment 4", "12 S. WINCHESTER DR #4", True),
        ("5 First Avenue", "5 1st Ave.", True),
        ("Lindenstraße 7", "LINDENSTR. 7", True),
        ("2/18 Wattle Cres, Parkes NSW 2870", "Unit 2, 18 Wattle Crescent, Parkes NSW 2870", True),
        ("U2/18 Wattle Cres, Parkes NSW 2870", "Unit 2/18 Wattle Crescent, Parkes NSW 2870", True),
        ("Postfach 10 05 44", "Postfach 100544", True),
        ("PO Box 07", "PO Box 7", True),
        ("RR 2 Box 114", "RR 21 Box 14", False),
        ("12 N Main St", "12 S Main St", False),
        ("12 Main St, Austin TX", "12 Main St, Dallas TX", False),
        ("Rose Cottage, Mill Lane", "Ivy Cottage, Mill Lane", False),
        ("ул. Тверская, д. 7", "ул. Арбат, д. 7", False),
    ],
)
def test_codes(first, second, same):
    assert (ADDRESS.code(pl.Series([first, second]), 85, Hints()).n_unique() == 1) is same


def test_the_country_of_a_column_comes_from_those_that_show_one():
    shown = pl.Series(["31 Larch Road, London SW1A 1AA", "4 Mill Lane", "9 High St, Bath BA1 5AJ"])
    assert ADDRESS.fit(shown, Hints()).country == "GB"
    assert ADDRESS.fit(shown, Hints("IE")).country == "IE"
    assert ADDRESS.fit(pl.Series(["4 Mill Lane"]), Hints()).country is None
