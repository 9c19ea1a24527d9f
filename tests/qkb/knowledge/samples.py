"""Invented values of every kind, and seeded ways to mangle them."""

# ruff: noqa: E501

import random

import polars as pl

TYPED = {
    "name": "Dr. Orla Bishop Jr.|VARNUM III, ODELL|mira van der ostrel|Sue (Susie) McScott, PhD|José Núñez García|青木 花子"
    "|Ольга Ветрова|Mr and Mrs J. R. O'Dell|Berg, Jan van der|DUPONT Jean-Pierre|Nguyen Van An|Ana Brill née Katz",
    "given_name": "Ted|MARY ANN|j. r.|Dr Élodie|Jean-Pierre|Bill (William)|花子",
    "family_name": "McVarn|van der Berg|O Brien|BRILL JR|Müller-Lüdenscheidt|Berg, van der|de la Cruz, MD|Ветрова",
    "organization": "The Pizza Hut, Incorporated|BRILL & SONS CO., LTD.|i.b.m. corp|SARL Dupont|Larch Depot No. 14"
    "|青木商事株式会社|Müller GmbH & Co. KG|AT&T|ООО Ветер|Day Spa|3M",
    "address": "12 South Winchester Drive Apt 4, Springfield, IL 62701|Flat 2, 31 Larch Road, London SW1A 1AA, UK"
    "|Lindenstr. 7a, 10115 Berlin|12 bis rue de la Paix 75002 Paris|Kerkstraat 5-2, 1017 GB Amsterdam|P.O. Box 9"
    "|2/18 Wattle Cres Parkes NSW 2870|4-180 King St W Toronto ON M5H 1J9|東京都港区1-2-3|5 First Avenue #12",
    "city": "ST. LOUIS|new york city|Frankfurt am Main|'s-hertogenbosch|Paris Cedex 08|Москва|Stoke-on-Trent",
    "region": "Calif.|new south wales|ON|Bayern|N.Y.|Kent",
    "postcode": "02134-1001|2134|sw1a1aa|M5H 1J9|1017gb|D-10115|100-0001|62701.0",
    "country": "UK|U.S.A.|Deutschland|NA|Côte d'Ivoire|日本|Atlantis",
    "email": "Tova Brill <Tova@Example.org>|t.brill+news@gmail.com|mailto:a@b.co|ветер@пример.рф|none@none.com|a@@b",
    "phone": "(415) 555-2671 x12|+44 (0)20 7946 0958|030/1234567|1-800-FLOWERS|0033 1 42 68 53 00|4155552671.0|555-2671",
    "date": "23/07/2021|5 March 2020|2021-07-04T10:30:00+02:00|04JUL2021|20210704|2020年3月5日|1900-01-01|7/4/21 3:15 pm",
    "birth_date": "19-02-57|1945-04-93|Feb 29, 2000|31.12.1999",
    "job_title": "Sr. Software Eng.|V.P. of Sales/Mktg|CEO & founder|asst mgr (II)|Geschäftsführer",
    "url": "HTTP://WWW.Example.org/A/index.html?utm_source=x&b=1#top|example.co.uk/|ftp://10.0.0.1:21|пример.рф",
    "identifier": "ab-00123|123-45-6780|1234.0|1.2E+15|O0I1",
    "text": "The quick  brown fox|C++ & C#|Dept. of Misc.|???!|Übergröße|こんにちは",
}
ODD = [
    *"\0\x01\t\n\r\x1b\u00a0\u200b\u202e\ufeff\u0301\ufffd\U0001f600\U0010ffffßİıǅﬁ½²٣Ⅳ",
    *".,;:'\"’()[]{}<>\\/|^$*+?#&@%=-–_~`",
    *["", " ", "0", "00", "99999999999999999999999", "$1", "${0}", "n/a", "NA", "St", "de", "Jr", "x", "the", "1/2"],
]


def mangled(kind, count, seed=0):
    """The kind's own values, then those with words dropped, swapped, recased, or taken from anywhere else."""
    chance = random.Random(f"{kind}{seed}")
    own = TYPED[kind].split("|")
    words = " ".join(own).split()
    anything = "|".join(TYPED.values()).replace("|", " ").split()

    def mangle(value):
        pieces = value.split(" ")
        at = chance.randrange(len(pieces))
        match chance.randrange(8):
            case 0:
                del pieces[at]
            case 1:
                pieces.insert(at, chance.choice(words))
            case 2:
                pieces.insert(at, chance.choice(anything + ODD))
            case 3:
                pieces.append(pieces.pop(at))
            case 4:
                cut = chance.randint(0, len(pieces[at]))
                pieces[at] = pieces[at][:cut] + chance.choice(ODD) + pieces[at][cut + chance.randrange(2) :]
            case 5:
                return value.replace(chance.choice(", ."), "")
            case _:
                return chance.choice([str.upper, str.lower, str.title])(value)
        return " ".join(pieces)

    found = [*own, *ODD, None]
    while len(found) < count:
        value = chance.choice(own)
        for _ in range(chance.randint(1, 3)):
            value = mangle(value)
        found.append(value)
    return pl.Series(found, dtype=pl.String)
